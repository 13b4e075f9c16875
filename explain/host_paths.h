/* explain/host_paths.h: keeps the names of the host's folders off a page.
 *
 * A program must run as it does under `tenpin run`, so its memory may hold such a name: in a stack
 * trace, say, or in a path under --dir. The page shows that memory with an asterisk in place of
 * each character of the name. Lengths and addresses stay true. */
#pragma once
#include "runtime/runtime.h"
#include "workloads/options.h"

typedef struct host_paths host_paths_t;

/* It starts with the folders that the options name. */
host_paths_t *host_paths_new(const workload_options_t *options);
void host_paths_free(host_paths_t *paths);

/* Adds the folders of the sources of the assemblies that are loaded by now. From the first call,
 * every peek at the program's memory hides the folders, so `paths` must outlast all such peeks. */
void host_paths_follow(host_paths_t *paths, runtime_t *rt);

/* Hides the folders in UTF-8 or UTF-16 text. */
void host_paths_hide(host_paths_t *paths, void *text, size_t size);

/* `data` is a copy of `size` bytes at an address of the program. Hides those of them that lie
 * within a folder's name in memory now. */
void host_paths_hide_copy(host_paths_t *paths, vaddr_t address, void *data, uint32_t size);

bool host_paths_were_hidden(const host_paths_t *paths);
