/* files/sandbox.h: the guest's paths, and the host files that they may reach.
 *
 *     the library's folder the class library, to read; see guest_folder in library/library.h
 *     /app                 the program's own assembly, to read, and nothing that lies beside it
 *     /sandbox             the host folder that holds both the working folder and every --dir
 *     each --dir           also at its absolute path on the host
 *
 * A path loses its `..` by spelling alone, as in .NET. The kernel then follows what is left from a
 * descriptor of the --dir, and will not leave it, so no link and no race leads outside.
 *
 * These return -1 and set errno as a system call would. A refusal is errno REFUSED where a function
 * says so, and otherwise raises UnauthorizedAccessException. The open scope owns text. */
#pragma once
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "runtime/base/state.h"

void sandbox_destroy(runtime_t *rt);

enum { REFUSED = EXDEV };

/* The caller closes the descriptor. */
int sandbox_open(runtime_t *rt, const char *path, int flags);

/* Follows links. May fail with REFUSED. */
int sandbox_stat(runtime_t *rt, const char *path, struct stat *status);

/* Opens the folder that holds the path's last part, for a call such as unlinkat(). The open scope
 * owns the descriptor. */
int sandbox_parent(runtime_t *rt, const char *path, bool changes, const char **name);

/* A host path that leads to just this file, which the guest may change, until the scope closes. */
const char *sandbox_pin(runtime_t *rt, const char *path);

bool sandbox_is_read_only(runtime_t *rt, const char *path);
_Noreturn void sandbox_refuse(runtime_t *rt, const char *path);

const char *sandbox_current_folder(runtime_t *rt);
int sandbox_enter(runtime_t *rt, const char *path);
