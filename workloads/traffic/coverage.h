/* workloads/traffic/coverage.h: what a stream of operations really did to the model's TLB and
 * walker. It is measured from the machine, and not taken from what the generator meant to do. */
#pragma once
#include "workloads/traffic/operation.h"

/* X(identifier, label): what is counted. */
#define TRAFFIC_KINDS(X)                                    \
    X(READ, "reads")                                        \
    X(WRITE, "writes")                                      \
    X(SUPERVISOR, "supervisor accesses")                    \
    X(UNALIGNED, "unaligned accesses")                      \
    X(LONG, "accesses over 8 bytes")                        \
    X(CROSSING, "accesses across pages")                    \
    X(LARGE, "accesses to 4MB pages")                       \
    X(STALE, "accesses through stale TLB entries")          \
    X(OFF_BOARD, "accesses past the board")                 \
    X(PHYSICAL, "physical accesses")                        \
    X(ABSENT, "faults on absent pages")                     \
    X(PROTECTION, "protection faults")                      \
    X(RESERVED, "reserved-bit faults")                      \
    X(SECOND_PAGE, "faults on the second page")             \
    X(REMAP, "table entries changed")                       \
    X(REMAP_DIRECTORY, "directory entries changed")         \
    X(GLOBAL, "global pages mapped")                        \
    X(INVLPG, "INVLPGs")                                    \
    X(CR3, "CR3 loads")                                     \
    X(SHARED_CYCLE, "INVLPGs and CR3 loads during a write") \
    X(WP, "CR0.WP changes")                                 \
    X(IDLE, "idle stretches")                               \
    X(RESET, "resets")

/* X(identifier, label): groups of goals, each of which is either reached or not. */
#define TRAFFIC_GOALS(X)                                                           \
    X(PAGE_BITS, "each bit of the page at 0 and at 1, in a hit on each port")      \
    X(TWIN_PAGES, "a lookup on each port, one bit away from a page in the TLB")    \
    X(FRAME_BITS, "each bit of the frame at 0 and at 1, in a hit on each port")    \
    X(TWIN_FRAMES, "two accesses in a row, to frames that differ in each one bit") \
    X(RIGHTS, "each mix of rights and dirty, hit by each access on each port")     \
    X(FULL_SETS, "a fill of each set while it is full")                            \
    X(FLUSHES, "each kind of flush, just before a page is used again on each port")

#define X(identifier, label) TRAFFIC_##identifier,
typedef enum { TRAFFIC_KINDS(X) TRAFFIC_KIND_COUNT } traffic_kind_t;
#undef X
#define X(identifier, label) GOALS_##identifier,
typedef enum { TRAFFIC_GOALS(X) GOAL_GROUP_COUNT } goal_group_t;
#undef X

enum { MOST_GOALS = 4096, LATELY_USED = 4 };

typedef struct {
    uint64_t counts[TRAFFIC_KIND_COUNT];
    uint32_t tlb_sets;
    uint32_t reached[GOAL_GROUP_COUNT][MOST_GOALS / 32]; /* a bit for each goal */
} traffic_coverage_t;

const char *traffic_label(traffic_kind_t kind);
const char *goal_group_label(goal_group_t group);

/* The goals of a group are numbered from 0. Not every number below MOST_GOALS is one. */
bool goal_exists(const traffic_coverage_t *coverage, goal_group_t group, uint32_t goal);
bool goal_is_reached(const traffic_coverage_t *coverage, goal_group_t group, uint32_t goal);

typedef struct {
    char text[96];
} goal_name_t;

goal_name_t goal_name(goal_group_t group, uint32_t goal);

void coverage_merge(traffic_coverage_t *sum, const traffic_coverage_t *more);

typedef struct {
    uint32_t page;
    uint8_t flush; /* the kind that has met it since its last use, or 0 */
} used_page_t;

/* All zeros, with the first two members set, is a new meter. */
typedef struct {
    const machine_t *machine;
    traffic_coverage_t *coverage;
    bool write_protect;
    /* For each page of the access under way: its entry, and the bits that set it apart from a page
     * that was in the TLB. */
    tlb_view_t found[2];
    uint32_t twins[2];
    used_page_t lately[LATELY_USED];
    uint32_t next_lately, last_frame;
} coverage_meter_t;

/* These go around every operation. */
void coverage_before(coverage_meter_t *meter, const operation_t *operation);
void coverage_after(coverage_meter_t *meter, const operation_t *operation,
                    const probe_response_t *response);
