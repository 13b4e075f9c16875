/* explain/recording.h: cuts a program's run into steps, and records those in the window.
 *
 * A step runs from one boundary to the next: a statement of the program's own code starts, one of
 * its methods returns, an exception is thrown, or another thread carries on. Steps that lie within
 * --method, --from and --to are numbered from 1, and --steps picks among them. Whatever comes
 * between recorded steps becomes one step that has a state but no transfers. */
#pragma once
#include "explain/page/page.h"
#include "explain/window.h"
#include "workloads/workload.h"

enum { DEFAULT_STEPS = 2000, MOST_STEPS = 100000 };

typedef struct recording recording_t;

/* `on_full` is called if the window closes while the program runs on. */
recording_t *recording_new(const workload_options_t *options, page_window_t window,
                           machine_t *machine, void (*on_full)(void *context), void *context);
void recording_free(recording_t *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recording_t, recording_free)

/* For session_run(). */
workload_watch_t recording_watch(recording_t *recording);

/* Call it once the run is over. */
void recording_finish(recording_t *recording);

typedef enum { CLOSED_BY_END, CLOSED_BY_STEPS, CLOSED_BY_CYCLE, CLOSED_BY_SIZE } closed_by_t;

typedef struct {
    uint64_t steps_seen;  /* within --method, --from and --to, until the window closed */
    uint64_t first, last; /* the numbers of those recorded; 0 if none was */
    uint64_t end_cycle;   /* of the last */
    closed_by_t closed_by;
    bool reached_end;   /* the last step ends with the run */
    bool hides_folders; /* see host_paths.h */
} extent_t;

extent_t recording_extent(const recording_t *recording);

/* Once the window has closed. Adds its own members to `head`, which says the rest. */
void recording_write(recording_t *recording, json_t *head, sink_t *sink);
