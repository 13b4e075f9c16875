/* workloads/stats.h: a run's figures, for --stats and --summary. None depends on the host or the
 * engine.
 */
#pragma once
#include <jansson.h>

#include "io/sink.h"
#include "mmu/machine.h"
#include "runtime/base/start.h"

/* Every key that scripts rely on, with 0 for those that only a program can fill. */
json_t *stats_of_machine(const machine_t *machine);

/* Sets stats[group][name], adding the group if it is new. */
void stats_set(json_t *stats, const char *group, const char *name, uint64_t value);

/* Sets `seed` and `start_time`, as --seed and --start-time take them. */
void stats_set_start(json_t *stats, start_t start);

bool stats_write(const json_t *stats, sink_t *sink, GError **error);

/* For a person, on standard error. */
void stats_print(json_t *stats);
