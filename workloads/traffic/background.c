/* workloads/traffic/background.c: the undirected half of random traffic. It rewrites entries at
 * random, often with no flush, and draws on few pages and frames, so that they meet in the TLB. */
#include "workloads/traffic/generator.h"

static vaddr_t pick_page(traffic_t *traffic) {
    vaddr_t *page = &PICK(traffic, traffic->recent);
    if (one_in(traffic, 5))
        *page = PICK(traffic, traffic->known);
    else if (one_in(traffic, 32))
        *page ^= (uint32_t)PAGE_BYTES << below(traffic, 32 - PAGE_SHIFT);
    return *page;
}

/* ---- Tables ---- */

/* Mostly those of a usable entry. */
static uint32_t pick_flags(traffic_t *traffic) {
    uint32_t flags = pick_other_flags(traffic) | FULL_RIGHTS;
    for (uint32_t bit = ENTRY_PRESENT; bit <= ENTRY_USER; bit *= 2)
        if (one_in(traffic, 12))
            flags &= ~bit;
    return flags;
}

static uint32_t pick_table_entry(traffic_t *traffic) {
    uint32_t entry = pick_flags(traffic);
    entry |= one_in(traffic, 2) ? ENTRY_LARGE : 0; /* which means nothing at this level */
    return entry | pick_frame(traffic);
}

static uint32_t pick_directory_entry(traffic_t *traffic) {
    uint32_t entry = pick_flags(traffic);
    if (!one_in(traffic, 4))
        return entry | (one_in(traffic, 64) ? pick_frame_past_board(traffic, PAGE_BYTES)
                                            : PICK(traffic, traffic->tables));
    entry |= ENTRY_LARGE | (one_in(traffic, 2) ? PAGE_BYTES : 0);
    if (one_in(traffic, 6))
        entry |= 2U * PAGE_BYTES << below(traffic, __builtin_popcount(ENTRY_LARGE_RESERVED));
    return entry | pick_large_frame(traffic);
}

/* Rewrites the last entry that a walk for the page reads, or else the directory's. */
static void remap_page(traffic_t *traffic, vaddr_t page, bool in_directory) {
    page_walk_t walk = bare_peek_walk(traffic->machine, page);
    bool in_table =
        !in_directory && walk.level_count > 1 && is_table_frame(traffic, walk.levels[1].address);
    operation_t write = {OPERATION_ENTRY, .address = walk.levels[in_table].address};
    write.value = in_table ? pick_table_entry(traffic) : pick_directory_entry(traffic);
    if (one_in(traffic, 4)) {
        write.strobe = OPERATION_INVLPG;
        write.operand = page;
    }
    perform(traffic, write);
}

static void remap(traffic_t *traffic) {
    vaddr_t page = pick_page(traffic);
    remap_page(traffic, page, one_in(traffic, 4));
}

/* ---- Accesses ---- */

/* Long accesses are rare, or they would take all the cycles. */
static uint32_t pick_size(traffic_t *traffic) {
    uint32_t draw = below(traffic, 4096);
    if (draw == 0)
        return 1 + below(traffic, PAGE_BYTES);
    if (draw < 512)
        return 1 + below(traffic, draw < 8 ? 512 : 16);
    return 1U << draw % 4;
}

/* Most offsets are near the ends of a page, so that reads find what writes have left. */
static uint32_t pick_offset(traffic_t *traffic, uint32_t size) {
    uint32_t offset =
        page_offset(one_in(traffic, 2) ? below(traffic, 48) - 16 : below(traffic, PAGE_BYTES));
    return size <= 8 && one_in(traffic, 2) ? offset & -size : offset;
}

/* As a kernel would, it often maps a page that it finds absent. */
static void access_virtual(traffic_t *traffic) {
    uint32_t size = pick_size(traffic);
    vaddr_t address = pick_page(traffic);
    address += pick_offset(traffic, size);
    probe_response_t response = perform(traffic, pick_access(traffic, address, size));
    if (response.fault && !(response.error_code & ERROR_PRESENT) && !one_in(traffic, 4))
        remap_page(traffic, page_base(response.cr2), false);
}

static void access_physical(traffic_t *traffic) {
    uint32_t size = pick_size(traffic);
    paddr_t address = pick_frame(traffic);
    address += pick_offset(traffic, size);
    operation_t access = pick_access(traffic, address, bytes_in_page(address, size));
    access.accessor = ACCESSOR_PHYSICAL;
    perform(traffic, access);
}

/* ---- The rest ---- */

static void invalidate(traffic_t *traffic) {
    vaddr_t page = pick_page(traffic);
    perform(traffic, (operation_t){OPERATION_INVLPG, .address = page + below(traffic, PAGE_BYTES)});
}

static void toggle_write_protect(traffic_t *traffic) {
    set_write_protect(traffic, !traffic->write_protect);
}

static void switch_directory(traffic_t *traffic) {
    load_cr3(traffic, PICK(traffic, traffic->directories));
}

static void idle(traffic_t *traffic) {
    if (one_in(traffic, 32))
        perform(traffic, (operation_t){OPERATION_SLEEP, .value = 1 + below(traffic, 24)});
    else
        perform(traffic, (operation_t){OPERATION_IDLE, .value = 1 + below(traffic, 3)});
}

/* The weights add up to 1024. */
void background_step(traffic_t *traffic) {
    static const struct {
        uint32_t weight;
        void (*run)(traffic_t *traffic);
    } steps[] = {
        {800, access_virtual}, {100, idle},      {60, remap},
        {30, access_physical}, {20, invalidate}, {12, toggle_write_protect},
        {2, switch_directory},
    };
    uint32_t draw = below(traffic, 1024);
    size_t chosen = 0;
    for (; chosen + 1 < COUNT(steps) && draw >= steps[chosen].weight; chosen++)
        draw -= steps[chosen].weight;
    steps[chosen].run(traffic);
}
