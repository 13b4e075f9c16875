/* base/host_room.h: GLib aborts the process when it cannot allocate, as under `ulimit -v`. So
 * whatever grows with the program asks here first, and the run ends as RUNTIME_FAILED while there
 * is still a margin for the small allocations that do not ask. */
#pragma once
#include "runtime/base/state.h"

/* Whether the host could give this much, and the program still go on, as to handle a refusal. */
bool host_has_room(size_t bytes);

_Noreturn void stop_for_want_of_room(runtime_t *rt);

/* Ends the run unless the host could give this much. Small sums, and those of runtime_allocate(),
 * add up to one question to the host. */
void need_host_room(runtime_t *rt, size_t bytes);

/* What an entry of a GHashTable takes, with its share of the empty places. */
enum { HASH_ENTRY_BYTES = 48 };

/* The same, before one more entry goes into a table that grows by doubling. */
static inline void need_table_room(runtime_t *rt, size_t entries, size_t entry_bytes) {
    enum { ENTRIES_A_QUESTION = 4096 };
    if (G_UNLIKELY(entries % ENTRIES_A_QUESTION == ENTRIES_A_QUESTION - 1))
        need_host_room(rt, 2 * entries * entry_bytes);
}

#define TABLE_APPEND(rt, table, ...)                         \
    (need_table_room(rt, (table)->len, sizeof(__VA_ARGS__)), \
     g_array_append_vals(table, &(__VA_ARGS__), 1))
