#include "workloads/coverage_table.h"

#include <inttypes.h>
#include <stdio.h>

#include "io/status.h"
#include "workloads/stats.h"

enum { MOST_NAMED = 12 };

typedef struct {
    uint32_t reached, all;
} score_t;

static score_t score_of(const traffic_coverage_t *coverage, goal_group_t group) {
    score_t score = {0};
    for (uint32_t goal = 0; goal < MOST_GOALS; goal++) {
        score.all += goal_exists(coverage, group, goal);
        score.reached +=
            goal_exists(coverage, group, goal) && goal_is_reached(coverage, group, goal);
    }
    return score;
}

static void print_group(const traffic_coverage_t *coverage, goal_group_t group) {
    score_t score = score_of(coverage, group);
    g_autofree char *share = g_strdup_printf("%u of %u", score.reached, score.all);
    fprintf(stderr, "%12s %s\n", share, goal_group_label(group));
    uint32_t named = 0;
    for (uint32_t goal = 0; goal < MOST_GOALS && named < MOST_NAMED; goal++) {
        if (goal_exists(coverage, group, goal) && !goal_is_reached(coverage, group, goal)) {
            fprintf(stderr, "%12s   not reached: %s\n", "", goal_name(group, goal).text);
            named++;
        }
    }
    if (named < score.all - score.reached)
        fprintf(stderr, "%12s   not reached: %u more\n", "", score.all - score.reached - named);
}

void coverage_print(const traffic_coverage_t *coverage, const char *seeds, bool with_counts) {
    say("random traffic from %s covered:", seeds);
    for (traffic_kind_t kind = 0; with_counts && kind < TRAFFIC_KIND_COUNT; kind++)
        fprintf(stderr, "%12" PRIu64 " %s\n", coverage->counts[kind], traffic_label(kind));
    for (goal_group_t group = 0; group < GOAL_GROUP_COUNT; group++)
        print_group(coverage, group);
}

void coverage_add_stats(const traffic_coverage_t *coverage, json_t *stats) {
#define X(identifier, label) #identifier,
    static const char *const names[] = {TRAFFIC_KINDS(X)};
#undef X
    for (traffic_kind_t kind = 0; kind < TRAFFIC_KIND_COUNT; kind++) {
        g_autofree char *name = g_ascii_strdown(names[kind], -1);
        stats_set(stats, "random", name, coverage->counts[kind]);
    }
    score_t sum = {0};
    for (goal_group_t group = 0; group < GOAL_GROUP_COUNT; group++) {
        score_t score = score_of(coverage, group);
        sum = (score_t){sum.reached + score.reached, sum.all + score.all};
    }
    stats_set(stats, "random", "goals", sum.all);
    stats_set(stats, "random", "goals_reached", sum.reached);
}
