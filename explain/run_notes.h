/* explain/run_notes.h: what the page says of the run as a whole: its title, its machine, what is
 * left out, and how it ends. */
#pragma once
#include "explain/recording.h"

/* For recording_write(). `ending` is NULL while the program runs on. */
json_t *describe_run(const workload_options_t *options, page_window_t window,
                     const machine_t *machine, extent_t extent, const ending_t *ending);
