/* mmu/traffic.h: seeded random traffic that reaches every corner of the MMU and the bus. */
#pragma once
#include "mmu/machine.h"

/* X(identifier, label): what the generator counts. */
#define TRAFFIC_KINDS(X)                            \
    X(READ, "reads")                                \
    X(WRITE, "writes")                              \
    X(SUPERVISOR, "supervisor accesses")            \
    X(UNALIGNED, "unaligned accesses")              \
    X(LONG, "accesses over 8 bytes")                \
    X(CROSSING, "accesses across pages")            \
    X(LARGE, "accesses to 4MB pages")               \
    X(STALE, "accesses through stale TLB entries")  \
    X(OFF_BOARD, "accesses past the board")         \
    X(PHYSICAL, "physical accesses")                \
    X(ABSENT, "faults on absent pages")             \
    X(PROTECTION, "protection faults")              \
    X(RESERVED, "reserved-bit faults")              \
    X(SECOND_PAGE, "faults on the second page")     \
    X(REMAP, "table entries changed")               \
    X(REMAP_DIRECTORY, "directory entries changed") \
    X(GLOBAL, "global pages mapped")                \
    X(INVLPG, "INVLPGs")                            \
    X(CR3, "CR3 loads")                             \
    X(WP, "CR0.WP changes")                         \
    X(IDLE, "idle stretches")

typedef enum {
#define X(identifier, label) TRAFFIC_##identifier,
    TRAFFIC_KINDS(X)
#undef X
        TRAFFIC_KIND_COUNT
} traffic_kind_t;

typedef struct {
    uint64_t covered[TRAFFIC_KIND_COUNT];
    uint64_t wrong_reads; /* that did not return what was last written: 0 on a healthy board */
    uint64_t digest;      /* of every result and its cycle: equal in every engine */
} traffic_report_t;

const char *traffic_label(traffic_kind_t kind);

/* Runs on a new machine that has no process, until it halts or has run `cycles` cycles. An access's
 * `site` is the number of its step. `coherent` traffic leaves no stale TLB entry, so its
 * translations, faults, data, and A and D bits are the same under any TLB. */
traffic_report_t traffic_run(machine_t *machine, uint64_t seed, uint64_t cycles, bool coherent);
