#include "workloads/traffic/coverage.h"

#include <stdio.h>

#include "mmu/mapping.h"

/* A goal's number is 32 * row + column.
 *
 *   group                                 row                      column
 *   page bits, twin pages and frame bits  2 * port + the level     the bit
 *   twin frames                           0                        the bit
 *   rights                                2 * the access + port    dirty, user, writable
 *   flushes                               port                     the kind of flush */
enum { COLUMNS = 32, PORTS = 2, ALL_BITS = (1 << NUMBER_BITS) - 1 };

enum { SUPERVISOR_WRITE_WITH_WP = 4, ACCESS_KINDS };

enum {
    FLUSH_NONE,
    FLUSH_INVLPG,
    FLUSH_INVLPG_GLOBAL,
    FLUSH_INVLPG_LARGE,
    FLUSH_INVLPG_OTHER,
    FLUSH_CR3,
    FLUSH_CR3_GLOBAL,
    FLUSH_FAULT,
    FLUSH_RESET,
    FLUSH_KINDS,
};

/* ---- Reading the results ---- */

#define X(identifier, label) label,
const char *traffic_label(traffic_kind_t kind) {
    static const char *const labels[] = {TRAFFIC_KINDS(X)};
    return labels[kind];
}

const char *goal_group_label(goal_group_t group) {
    static const char *const labels[] = {TRAFFIC_GOALS(X)};
    return labels[group];
}
#undef X

bool goal_exists(const traffic_coverage_t *coverage, goal_group_t group, uint32_t goal) {
    uint32_t row = goal / COLUMNS, column = goal % COLUMNS;
    switch (group) {
    case GOALS_TWIN_FRAMES: return goal < NUMBER_BITS;
    case GOALS_RIGHTS: return row < ACCESS_KINDS * PORTS && column < 8;
    case GOALS_FULL_SETS: return goal < coverage->tlb_sets;
    case GOALS_FLUSHES: return row < PORTS && column != FLUSH_NONE && column < FLUSH_KINDS;
    default: return row < 2 * PORTS && column < NUMBER_BITS;
    }
}

bool goal_is_reached(const traffic_coverage_t *coverage, goal_group_t group, uint32_t goal) {
    return coverage->reached[group][goal / COLUMNS] >> goal % COLUMNS & 1;
}

goal_name_t goal_name(goal_group_t group, uint32_t goal) {
    static const char *const ports[] = {"first", "second"};
    static const char *const accesses[ACCESS_KINDS] = {
        "supervisor read", "supervisor write", "user read", "user write", "write with CR0.WP"};
    static const char *const flushes[FLUSH_KINDS] = {
        [FLUSH_INVLPG] = "INVLPG",
        [FLUSH_INVLPG_GLOBAL] = "INVLPG of a global page",
        [FLUSH_INVLPG_LARGE] = "INVLPG of another part of a 4MB page",
        [FLUSH_INVLPG_OTHER] = "INVLPG of another page",
        [FLUSH_CR3] = "CR3 load",
        [FLUSH_CR3_GLOBAL] = "CR3 load with a global page",
        [FLUSH_FAULT] = "fault",
        [FLUSH_RESET] = "reset",
    };
    uint32_t row = goal / COLUMNS, column = goal % COLUMNS;
    goal_name_t name;
    if (group == GOALS_TWIN_FRAMES)
        snprintf(name.text, sizeof name.text, "bit %u", column);
    else if (group == GOALS_FULL_SETS)
        snprintf(name.text, sizeof name.text, "set %u", goal);
    else if (group == GOALS_FLUSHES)
        snprintf(name.text, sizeof name.text, "%s (%s port)", flushes[column], ports[row]);
    else if (group == GOALS_RIGHTS)
        snprintf(name.text, sizeof name.text, "%s of a %s %s %s page (%s port)",
                 accesses[row / PORTS], column & 4 ? "dirty" : "clean",
                 column & 1 ? "writable" : "read-only", column & 2 ? "user" : "supervisor",
                 ports[row % PORTS]);
    else
        snprintf(name.text, sizeof name.text, "bit %u at %u (%s port)", column, row % 2,
                 ports[row / 2]);
    return name;
}

void coverage_merge(traffic_coverage_t *sum, const traffic_coverage_t *more) {
    sum->tlb_sets = more->tlb_sets;
    for (traffic_kind_t kind = 0; kind < TRAFFIC_KIND_COUNT; kind++)
        sum->counts[kind] += more->counts[kind];
    for (goal_group_t group = 0; group < GOAL_GROUP_COUNT; group++)
        for (uint32_t row = 0; row < MOST_GOALS / COLUMNS; row++)
            sum->reached[group][row] |= more->reached[group][row];
}

/* ---- Measuring ---- */

static void count(coverage_meter_t *meter, traffic_kind_t kind, bool happened) {
    meter->coverage->counts[kind] += happened;
}

static bool is_one_bit(uint32_t number) {
    return number && !(number & (number - 1));
}

/* Reaches the goals of these bits of a number, each at the level that it has there. */
static void reach_bits(coverage_meter_t *meter, goal_group_t group, uint32_t port, uint32_t number,
                       uint32_t bits) {
    meter->coverage->reached[group][2 * port] |= ~number & bits;
    meter->coverage->reached[group][2 * port + 1] |= number & bits;
}

static tlb_view_t view_of(const coverage_meter_t *meter, uint32_t page) {
    return bare_peek_tlb(meter->machine, page << PAGE_SHIFT);
}

static uint8_t flush_of(operation_kind_t kind, vaddr_t named, uint32_t page, uint32_t mapping) {
    if (kind == OPERATION_RESET)
        return FLUSH_RESET;
    if (kind == OPERATION_CR3)
        return mapping & MAPPING_GLOBAL ? FLUSH_CR3_GLOBAL : FLUSH_CR3;
    if (named >> PAGE_SHIFT == page)
        return mapping & MAPPING_GLOBAL ? FLUSH_INVLPG_GLOBAL : FLUSH_INVLPG;
    bool is_same_region = directory_index(named) == page / TABLE_ENTRIES;
    return mapping & MAPPING_LARGE && is_same_region ? FLUSH_INVLPG_LARGE : FLUSH_INVLPG_OTHER;
}

static void before_flush(coverage_meter_t *meter, operation_kind_t kind, vaddr_t named) {
    count(meter, TRAFFIC_INVLPG, kind == OPERATION_INVLPG);
    count(meter, TRAFFIC_CR3, kind == OPERATION_CR3);
    count(meter, TRAFFIC_RESET, kind == OPERATION_RESET);
    for (used_page_t *used = meter->lately; used < meter->lately + LATELY_USED; used++) {
        tlb_view_t view = view_of(meter, used->page);
        if (view.is_held)
            used->flush = flush_of(kind, named, used->page, view.mapping);
    }
}

/* What the TLB holds beside the page can be seen only before the access changes it. */
static void before_lookup(coverage_meter_t *meter, uint32_t port, uint32_t page) {
    meter->found[port] = view_of(meter, page);
    meter->twins[port] = 0;
    for (const used_page_t *used = meter->lately; used < meter->lately + LATELY_USED; used++)
        if (is_one_bit(used->page ^ page) && view_of(meter, used->page).is_held)
            meter->twins[port] |= used->page ^ page;
}

void coverage_before(coverage_meter_t *meter, const operation_t *operation) {
    operation_kind_t kind = operation->kind;
    if (operation_translates(operation)) {
        before_lookup(meter, 0, operation->address >> PAGE_SHIFT);
        if (operation_last_part(operation) != operation->address)
            before_lookup(meter, 1, operation_last_part(operation) >> PAGE_SHIFT);
    } else if (kind == OPERATION_CR3 || kind == OPERATION_INVLPG || kind == OPERATION_RESET) {
        before_flush(meter, kind, operation->address);
    } else if (operation->strobe != OPERATION_NONE) {
        count(meter, TRAFFIC_SHARED_CYCLE, true);
        before_flush(meter, operation->strobe, operation->operand);
    }
}

static void note_hit(coverage_meter_t *meter, const operation_t *operation, uint32_t port,
                     uint32_t page) {
    uint32_t mapping = meter->found[port].mapping;
    uint32_t access = 2 * (operation->accessor == ACCESSOR_USER) + operation->write;
    if (access == 1 && meter->write_protect)
        access = SUPERVISOR_WRITE_WITH_WP;
    uint32_t rights = (mapping & MAPPING_DIRTY ? 4 : 0) | (mapping & MAPPING_USER ? 2 : 0) |
                      (mapping & MAPPING_WRITABLE ? 1 : 0);
    meter->coverage->reached[GOALS_RIGHTS][access * PORTS + port] |= 1U << rights;
    if (!mapping_serves(mapping,
                        (access & 2 ? ACCESS_USER : 0) | (operation->write ? ACCESS_WRITE : 0),
                        meter->write_protect))
        return; /* the walk gives the frame */
    reach_bits(meter, GOALS_PAGE_BITS, port, page, ALL_BITS);
    reach_bits(meter, GOALS_FRAME_BITS, port, mapping >> PAGE_SHIFT, ALL_BITS);
}

static void note_use(coverage_meter_t *meter, uint32_t port, uint32_t page, uint8_t flush) {
    for (used_page_t *used = meter->lately; used < meter->lately + LATELY_USED; used++) {
        if (used->page == page) {
            meter->coverage->reached[GOALS_FLUSHES][port] |= 1U << used->flush;
            used->flush = flush;
            return;
        }
    }
    meter->lately[meter->next_lately++ % LATELY_USED] = (used_page_t){page, flush};
}

static void after_lookup(coverage_meter_t *meter, const operation_t *operation, uint32_t port,
                         vaddr_t address, bool faulted) {
    uint32_t page = address >> PAGE_SHIFT, set = page & (meter->coverage->tlb_sets - 1);
    tlb_view_t found = meter->found[port];
    reach_bits(meter, GOALS_TWIN_PAGES, port, page, meter->twins[port]);
    if (found.is_held)
        note_hit(meter, operation, port, page);
    else if (found.is_set_full && !faulted)
        meter->coverage->reached[GOALS_FULL_SETS][set / COLUMNS] |= 1U << set % COLUMNS;
    note_use(meter, port, page, faulted && found.is_held ? FLUSH_FAULT : FLUSH_NONE);
}

static void note_frame(coverage_meter_t *meter, paddr_t address) {
    uint32_t frame = address >> PAGE_SHIFT;
    count(meter, TRAFFIC_OFF_BOARD, address >= machine_config(meter->machine)->ram_bytes);
    if (is_one_bit(frame ^ meter->last_frame))
        meter->coverage->reached[GOALS_TWIN_FRAMES][0] |= frame ^ meter->last_frame;
    meter->last_frame = frame;
}

static void after_translation(coverage_meter_t *meter, const operation_t *operation,
                              const probe_response_t *response) {
    vaddr_t first = operation->address, second = operation_last_part(operation);
    count(meter, operation->write ? TRAFFIC_WRITE : TRAFFIC_READ, true);
    count(meter, TRAFFIC_SUPERVISOR, operation->accessor == ACCESSOR_SUPERVISOR);
    count(meter, TRAFFIC_UNALIGNED, first % operation->size != 0);
    count(meter, TRAFFIC_LONG, operation->size > 8);
    count(meter, TRAFFIC_CROSSING, second != first);
    bool first_faulted = response->fault && response->cr2 == first;
    after_lookup(meter, operation, 0, first, first_faulted);
    if (second != first && !first_faulted)
        after_lookup(meter, operation, 1, second, response->fault);
    if (response->fault) {
        uint32_t cause = response->error_code & (ERROR_PRESENT | ERROR_RESERVED);
        count(meter, TRAFFIC_ABSENT, cause == 0);
        count(meter, TRAFFIC_PROTECTION, cause == ERROR_PRESENT);
        count(meter, TRAFFIC_RESERVED, cause & ERROR_RESERVED);
        count(meter, TRAFFIC_SECOND_PAGE, !first_faulted);
        return;
    }
    page_walk_t tables = bare_peek_walk(meter->machine, first);
    bool is_stale = !tables.present || tables.paddr != response->paddr[0];
    count(meter, TRAFFIC_STALE, is_stale);
    count(meter, TRAFFIC_LARGE, !is_stale && tables.level_count == 1);
    note_frame(meter, response->paddr[0]);
}

void coverage_after(coverage_meter_t *meter, const operation_t *operation,
                    const probe_response_t *response) {
    operation_kind_t kind = operation->kind;
    if (operation_translates(operation)) {
        after_translation(meter, operation, response);
    } else if (kind == OPERATION_ACCESS) {
        count(meter, TRAFFIC_PHYSICAL, true);
        note_frame(meter, operation->address);
    } else if (kind == OPERATION_WP || kind == OPERATION_RESET) {
        bool level = kind == OPERATION_WP && operation->value;
        count(meter, TRAFFIC_WP, level != meter->write_protect);
        meter->write_protect = level;
    } else {
        count(meter, TRAFFIC_IDLE, kind == OPERATION_IDLE || kind == OPERATION_SLEEP);
    }
}
