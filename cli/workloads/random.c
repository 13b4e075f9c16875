/* cli/workloads/random.c: --random, and its account of what it covered. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/stats.h"
#include "cli/workloads/workload.h"
#include "mmu/traffic.h"

typedef struct {
    workload_t base;
    traffic_report_t report;
} random_t;

static ending_t run(workload_t *workload, GError **error) {
    (void)error;
    const options_t *options = workload->options;
    traffic_report_t *report = &((random_t *)workload)->report;
    /* Under --match results the RTL's TLB may be another, so no result may depend on it. */
    bool coherent = options->match == OPTION_MATCH_RESULTS;
    *report = traffic_run(workload->machine, options->seed, options->random_cycles, coherent);
    progress_erase(&workload->progress);
    if (!options->summary && !machine_halted(workload->machine)) {
        say("random traffic from seed %" PRIu64 " covered:", options->seed);
        for (traffic_kind_t kind = 0; kind < TRAFFIC_KIND_COUNT; kind++)
            fprintf(stderr, "%12" PRIu64 " %s\n", report->covered[kind], traffic_label(kind));
    }
    if (report->wrong_reads == 0)
        return (ending_t){STATUS_OK, false};
    say("%" PRIu64 " reads did not return what was last written", report->wrong_reads);
    return (ending_t){STATUS_CRASHED, false};
}

static void add_stats(const workload_t *workload, json_t *stats) {
    static const char *const names[] = {
#define X(identifier, label) #identifier,
        TRAFFIC_KINDS(X)
#undef X
    };
    const traffic_report_t *report = &((const random_t *)workload)->report;
    for (traffic_kind_t kind = 0; kind < TRAFFIC_KIND_COUNT; kind++) {
        g_autofree char *name = g_ascii_strdown(names[kind], -1);
        stats_set(stats, "random", name, report->covered[kind]);
    }
    stats_set(stats, "random", "wrong_reads", report->wrong_reads);
    /* 53 bits are what every JSON reader keeps exactly. */
    stats_set(stats, "random", "digest", report->digest >> 11);
}

const workload_kind_t random_workload = {
    .name = "random traffic", .size = sizeof(random_t), .run = run, .add_stats = add_stats};
