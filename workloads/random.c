/* workloads/random.c: --random, and its account of what it covered. */
#include <inttypes.h>

#include "workloads/coverage_table.h"
#include "workloads/stats.h"
#include "workloads/traffic/traffic.h"
#include "workloads/workload.h"

typedef struct {
    workload_t base;
    traffic_report_t report;
} random_workload_t;

static ending_t run(workload_t *workload, GError **error) {
    (void)error;
    const workload_options_t *options = workload->options;
    traffic_report_t *report = &((random_workload_t *)workload)->report;
    /* Under --match results the RTL's TLB may be another, so no result may depend on it. */
    *report =
        traffic_run(workload->machine,
                    (traffic_options_t){options->seed, options->random_cycles,
                                        .is_coherent = options->suits_any_tlb,
                                        workload->watch.on_operation, workload->watch.context});
    progress_erase(&workload->progress);
    if (workload->watch.coverage) {
        *workload->watch.coverage = report->coverage;
    } else if (!machine_halted(workload->machine)) {
        g_autofree char *seed = g_strdup_printf("seed %" PRIu64, options->seed);
        coverage_print(&report->coverage, seed, !options->summary);
    }
    if (report->wrong_reads == 0)
        return (ending_t){STATUS_OK, false};
    say("%" PRIu64 " reads did not return what was last written", report->wrong_reads);
    return (ending_t){STATUS_CRASHED, false};
}

static void add_stats(const workload_t *workload, json_t *stats) {
    const traffic_report_t *report = &((const random_workload_t *)workload)->report;
    coverage_add_stats(&report->coverage, stats);
    stats_set(stats, "random", "wrong_reads", report->wrong_reads);
    /* 53 bits are what every JSON reader keeps exactly. */
    stats_set(stats, "random", "digest", report->digest >> 11);
}

const workload_kind_t random_workload = {.name = "random traffic",
                                         .size = sizeof(random_workload_t),
                                         .run = run,
                                         .add_stats = add_stats};
