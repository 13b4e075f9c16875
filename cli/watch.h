/* cli/watch.h: `trace --watch`: keeps only the accesses to one variable or range of addresses. */
#pragma once
#include "cli/options.h"
#include "runtime/inspect/variables.h"

typedef struct {
    variable_path_t *path; /* NULL for a range */
    uint64_t first, last;
    runtime_t *runtime; /* once it has started */
    bool has_matched;
} watch_t;

bool watch_parse(watch_t *watch, const options_t *options, GError **error);
void watch_clear(watch_t *watch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(watch_t, watch_clear)

/* A recorder's filter, whose context is the watch. */
bool watch_wants(void *context, vaddr_t address, uint32_t size);
