/* workloads/traffic/hunts.c: the directed half of random traffic. Each hunt maps a few new pages,
 * and puts them through one situation in which a kind of fault must show. All else about it is
 * random.
 */
#include <assert.h>

#include "workloads/traffic/generator.h"

enum { MOST_REGIONS = 4 };

/* The directory entries that one hunt has written. Its pages share them, but not with each other's
 * tables, so that each page has an entry of its own. */
typedef struct {
    traffic_t *traffic;
    bool is_large;
    uint32_t upper_rights;
    uint32_t first_table, count;
    uint32_t regions[MOST_REGIONS];
} scene_t;

static scene_t new_scene(traffic_t *traffic, bool is_large) {
    return (scene_t){traffic, is_large, FULL_RIGHTS, .first_table = below(traffic, TABLES)};
}

static scene_t any_scene(traffic_t *traffic) {
    return new_scene(traffic, one_in(traffic, 4));
}

/* The write that gives a page this leaf. A 4MB page takes only the high bits of the frame. */
static operation_t leaf_write(scene_t *scene, vaddr_t page, paddr_t frame, uint32_t flags) {
    traffic_t *traffic = scene->traffic;
    uint32_t region = directory_index(page), at = 0;
    PICK(traffic, traffic->known) = page;
    if (scene->is_large)
        return entry_write(traffic->cr3, region,
                           (frame & -(uint32_t)LARGE_BYTES) | flags | ENTRY_LARGE);
    while (at < scene->count && at < MOST_REGIONS && scene->regions[at] != region)
        at++;
    bool is_new = at == scene->count || at == MOST_REGIONS;
    if (is_new) {
        at = scene->count++ % MOST_REGIONS;
        scene->regions[at] = region;
    }
    paddr_t table = traffic->tables[(scene->first_table + at) % TABLES];
    if (is_new)
        perform(traffic, entry_write(traffic->cr3, region,
                                     table | scene->upper_rights | pick_other_flags(traffic)));
    return entry_write(table, table_index(page), frame | flags);
}

static void map(scene_t *scene, vaddr_t page, paddr_t frame, uint32_t flags) {
    perform(scene->traffic, leaf_write(scene, page, frame, flags));
}

static paddr_t frame_for(scene_t *scene) {
    return scene->is_large ? pick_large_frame(scene->traffic) : pick_frame(scene->traffic);
}

static void map_anywhere(scene_t *scene, vaddr_t page) {
    paddr_t frame = frame_for(scene);
    map(scene, page, frame, FULL_RIGHTS | pick_other_flags(scene->traffic));
}

/* An access that looks the page up on this port of the TLB. The second port needs one that begins
 * in the page before. */
static operation_t access_on(traffic_t *traffic, uint32_t port, vaddr_t page) {
    if (port == 0)
        return pick_access(traffic, page + 4 * below(traffic, 4), 4);
    uint32_t before = 1 + below(traffic, 4);
    return pick_access(traffic, page - before, before + 1 + below(traffic, 4));
}

static void touch(traffic_t *traffic, uint32_t port, vaddr_t page) {
    perform(traffic, access_on(traffic, port, page));
}

/* Brings a present page into the TLB, whatever its rights, and changes none of its D bits. */
static void bring_in(traffic_t *traffic, vaddr_t page) {
    perform(traffic,
            (operation_t){OPERATION_ACCESS, ACCESSOR_SUPERVISOR, .address = page, .size = 4});
}

/* Lets an access through the page before, on its way to the second port. Call it first. */
static void open_way(scene_t *scene, uint32_t port, vaddr_t page) {
    if (port == 0)
        return;
    scene_t own = new_scene(scene->traffic, true);
    bool shares_entry = directory_index(page - 1) == directory_index(page);
    map(shares_entry ? scene : &own, page - PAGE_BYTES, frame_for(shares_entry ? scene : &own),
        FULL_RIGHTS | MARKS);
}

/* ---- The hunts ---- */

/* A TLB that ignores a bit of its tag, or has it stuck, takes one of two pages for the other. */
static void twin_pages(traffic_t *traffic, uint32_t variant) {
    uint32_t port = variant % 2, bit = (uint32_t)PAGE_BYTES << variant / 4;
    vaddr_t page = (pick_new_page(traffic) & ~bit) | (variant & 2 ? bit : 0), twin = page ^ bit;
    scene_t scene = any_scene(traffic);
    paddr_t frame = frame_for(&scene), twin_frame;
    while ((twin_frame = frame_for(&scene)) == frame)
        continue;
    open_way(&scene, port, page);
    map(&scene, twin, twin_frame, FULL_RIGHTS | ENTRY_DIRTY | pick_other_flags(traffic));
    map(&scene, page, frame, FULL_RIGHTS | pick_other_flags(traffic));
    bring_in(traffic, twin);
    touch(traffic, port, page);
    touch(traffic, 0, twin);
    if (one_in(traffic, 2))
        perform(traffic, (operation_t){OPERATION_INVLPG, .address = twin});
    touch(traffic, port, page);
}

/* The same for a bit of the frame: in the TLB, or on the way to the cells. */
static void twin_frames(traffic_t *traffic, uint32_t variant) {
    uint32_t port = variant % 2, bit = (uint32_t)PAGE_BYTES << variant / 2;
    scene_t scene = new_scene(traffic, bit >= LARGE_BYTES && one_in(traffic, 3));
    paddr_t frame = frame_for(&scene);
    while (is_table_frame(traffic, frame ^ bit) && !scene.is_large)
        frame = frame_for(&scene);
    vaddr_t page = pick_new_page(traffic);
    operation_t write = pick_access(traffic, page, 4);
    open_way(&scene, port, page);
    for (int round = 0; round < 3; round++, frame ^= bit, write.value ^= UINT32_MAX) {
        map(&scene, page, frame, FULL_RIGHTS | ENTRY_DIRTY);
        perform(traffic, (operation_t){OPERATION_INVLPG, .address = page});
        write.write = round < 2; /* and last, a read of what the first round left */
        perform(traffic, write);
        if (round < 2)
            touch(traffic, port, page);
        if (round < 2 && port)
            bring_in(traffic, page);
    }
}

/* One kind of access hits an entry with one mix of rights. */
static void rights(traffic_t *traffic, uint32_t variant) {
    uint32_t port = variant % 2, mix = variant / 2 % 8, kind = variant / 16;
    uint32_t lacking = (mix & 1 ? 0 : ENTRY_WRITABLE) | (mix & 2 ? 0 : ENTRY_USER);
    scene_t scene = new_scene(traffic, port == 0 && one_in(traffic, 4));
    vaddr_t page = pick_new_page(traffic);
    /* A right may be lacking at either level, unless the page before must have it. */
    bool has_own_entry = !scene.is_large && (port == 0 || table_index(page) == 0);
    uint32_t lacking_above = has_own_entry ? lacking & below(traffic, 8) : 0;
    scene.upper_rights &= ~lacking_above;
    uint32_t flags = (pick_other_flags(traffic) & ~ENTRY_DIRTY) | (mix & 4 ? ENTRY_DIRTY : 0);
    open_way(&scene, port, page);
    map(&scene, page, frame_for(&scene), flags | (FULL_RIGHTS & ~(lacking & ~lacking_above)));
    if (port && one_in(traffic, 2))
        bring_in(traffic, page - PAGE_BYTES);
    bring_in(traffic, page);

    operation_t access = access_on(traffic, port, page);
    access.accessor = kind & 2 ? ACCESSOR_USER : ACCESSOR_SUPERVISOR;
    access.write = kind % 2 || kind == 4;
    if (access.write && access.accessor == ACCESSOR_SUPERVISOR)
        set_write_protect(traffic, kind == 4);
    perform(traffic, access);
    touch(traffic, port, page);
}

enum { BY_INVLPG, BY_OTHER_PART, BY_SAME_CR3, BY_OTHER_CR3, BY_FAULT, FLUSH_WAYS };

/* A page is used, changed, flushed and used again. A global one outlives a CR3 load. */
static void flush(traffic_t *traffic, uint32_t variant) {
    uint32_t port = variant % 2, global = variant & 2 ? ENTRY_GLOBAL : 0, way = variant / 4;
    scene_t scene = new_scene(traffic, way == BY_OTHER_PART || one_in(traffic, 4));
    vaddr_t page = pick_new_page(traffic);
    paddr_t cr3 = traffic->cr3;
    uint32_t flags = (pick_other_flags(traffic) & ~ENTRY_GLOBAL) | global | FULL_RIGHTS;
    open_way(&scene, port, page);
    map(&scene, page, frame_for(&scene), way == BY_FAULT ? flags & ~ENTRY_USER : flags);
    bring_in(traffic, page);
    if (way == BY_FAULT)
        perform(traffic, (operation_t){OPERATION_ACCESS, .address = page, .size = 1});
    else if (one_in(traffic, 2))
        touch(traffic, port, page);

    if (way == BY_OTHER_CR3) {
        traffic->cr3 = PICK(traffic, traffic->directories); /* where the new entries go */
        scene = new_scene(traffic, scene.is_large);
        open_way(&scene, port, page);
    }
    paddr_t frame = frame_for(&scene);
    operation_t write = leaf_write(&scene, page, frame, FULL_RIGHTS | pick_other_flags(traffic));
    operation_t strobe = {OPERATION_CR3, .address = traffic->cr3};
    traffic->cr3 = cr3;
    if (way == BY_INVLPG || way == BY_OTHER_PART)
        strobe = (operation_t){OPERATION_INVLPG, .address = page + below(traffic, PAGE_BYTES)};
    if (way == BY_OTHER_PART)
        strobe.address ^= PAGE_BYTES << below(traffic, LARGE_SHIFT - PAGE_SHIFT);
    /* A global page is left as it is, to show that a CR3 load keeps it. */
    bool stays = global && way == BY_SAME_CR3;
    if (way != BY_FAULT && !stays && one_in(traffic, 3)) {
        write.strobe = strobe.kind;
        write.operand = strobe.address;
    }
    if (!stays)
        perform(traffic, write);
    if (way != BY_FAULT && !write.strobe)
        perform(traffic, strobe);
    touch(traffic, port, page);
    touch(traffic, port, page);
}

/* More pages than one set holds. The design's TLB need not have the machine's shape, so some crowds
 * are for a TLB with other sets or more ways. */
static void crowd(traffic_t *traffic, uint32_t variant) {
    const machine_config_t *config = machine_config(traffic->machine);
    uint32_t sets = config->tlb_sets, count = config->tlb_ways + 1 + below(traffic, 3);
    if (variant >= 12 || (count > 64 && variant > 0)) {
        sets = 1U << below(traffic, 10);
        count = 3 + below(traffic, variant == 15 ? 8U << below(traffic, 6) : 16);
    }
    uint32_t step = (below(traffic, 1 << NUMBER_BITS) | 1) * sets << PAGE_SHIFT;
    step = one_in(traffic, 2) ? sets << PAGE_SHIFT : step;
    vaddr_t first = (pick_new_page(traffic) & -(sets << PAGE_SHIFT)) |
                    (traffic->next_set++ & (sets - 1)) << PAGE_SHIFT;
    scene_t scene = any_scene(traffic);
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            vaddr_t page = first + i * step;
            if (!scene.is_large || i == 0 || directory_index(page) != directory_index(page - step))
                map_anywhere(&scene, page);
        }
        /* The second time, every way of the set has a page that must go. */
        if (round == 1 && one_in(traffic, 2))
            load_cr3(traffic, traffic->cr3);
        else if (round == 1)
            for (uint32_t i = 0; i < count; i++)
                perform(traffic, (operation_t){OPERATION_INVLPG, .address = first + i * step});
        for (uint32_t i = 0; i < 2 * count; i++)
            touch(traffic, 0, first + (i < count ? i : below(traffic, count)) * step);
        if (one_in(traffic, 2))
            return;
    }
}

/* A hit on the oldest entry of a full set decides which page goes next. On the second port, it must
 * count only if the first page does not fault. */
static void oldest_hit(traffic_t *traffic, uint32_t variant) {
    enum { MOST_WAYS = 64 };
    static const uint32_t rights_before[] = {0, ENTRY_PRESENT, FULL_RIGHTS, FULL_RIGHTS};
    const machine_config_t *config = machine_config(traffic->machine);
    if (config->tlb_ways > MOST_WAYS)
        return;
    uint32_t step = config->tlb_sets << PAGE_SHIFT;
    vaddr_t oldest = pick_new_page(traffic);
    scene_t scene = new_scene(traffic, false);
    map(&scene, oldest - PAGE_BYTES, pick_frame(traffic), rights_before[variant % 4]);
    if (variant % 2)
        bring_in(traffic, oldest - PAGE_BYTES);
    for (uint32_t i = 0; i <= config->tlb_ways; i++) {
        if (i == config->tlb_ways) {
            operation_t hit = access_on(traffic, 1, oldest);
            hit.accessor = ACCESSOR_USER;
            perform(traffic, hit);
        }
        map(&scene, oldest + i * step, pick_frame(traffic), FULL_RIGHTS | MARKS);
        bring_in(traffic, oldest + i * step);
    }
    touch(traffic, 0, oldest);
}

/* A directory or a table past the board, one bit away from a real one, holds nothing. */
static void far_pointer(traffic_t *traffic, uint32_t variant) {
    uint32_t bit = (uint32_t)PAGE_BYTES << variant / 2;
    if (bit < traffic->ram_bytes)
        return;
    scene_t scene = new_scene(traffic, false);
    vaddr_t page = pick_new_page(traffic);
    paddr_t cr3 = traffic->cr3;
    map(&scene, page, pick_frame(traffic), FULL_RIGHTS);
    if (variant % 2)
        perform(traffic, entry_write(cr3, directory_index(page),
                                     traffic->tables[scene.first_table] | bit | FULL_RIGHTS));
    else
        load_cr3(traffic, cr3 | bit);
    touch(traffic, 0, page);
    if (traffic->cr3 != cr3)
        load_cr3(traffic, cr3);
}

static void reserved_bit(traffic_t *traffic, uint32_t variant) {
    scene_t scene = new_scene(traffic, true);
    vaddr_t page = pick_new_page(traffic);
    map(&scene, page, pick_large_frame(traffic), FULL_RIGHTS | 2U * PAGE_BYTES << variant);
    touch(traffic, 0, page);
}

/* Each bit of the size, and of the offset within a page. */
static void long_access(traffic_t *traffic, uint32_t variant) {
    scene_t scene = any_scene(traffic);
    vaddr_t page = pick_new_page(traffic);
    uint32_t size = 1U << variant;
    size += size < PAGE_BYTES && one_in(traffic, 2) ? below(traffic, size) : 0;
    map_anywhere(&scene, page + PAGE_BYTES);
    map_anywhere(&scene, page);
    uint32_t offset = one_in(traffic, 4) ? 0 : below(traffic, PAGE_BYTES);
    perform(traffic, pick_access(traffic, page + offset, size));
}

/* Fills the TLB, resets the design in the middle of a request that has much to do, and then uses
 * the same pages with other frames. Any register that the reset misses now holds a harmful value.
 */
void hunt_missing_reset(traffic_t *traffic) {
    enum { PAGES = 3 };
    vaddr_t pages[PAGES];
    scene_t scene = any_scene(traffic);
    load_cr3(traffic, PICK(traffic, traffic->directories));
    for (int i = 0; i < PAGES; i++) {
        pages[i] = pick_new_page(traffic);
        map_anywhere(&scene, pages[i]);
        touch(traffic, 0, pages[i]);
    }

    vaddr_t border = pick_new_page(traffic);
    uint32_t before = 1 + below(traffic, 8);
    operation_t request = pick_access(traffic, border - before, before + 1 + below(traffic, 8));
    scene = any_scene(traffic);
    for (vaddr_t page = border - PAGE_BYTES; page != border + PAGE_BYTES; page += PAGE_BYTES)
        map(&scene, page, frame_for(&scene), FULL_RIGHTS);
    bus_timing_t timing = bus_timing_for(machine_config(traffic->machine)->clock_hz,
                                         machine_config(traffic->machine)->forced_timing);
    uint32_t word_cycles = (timing.address + timing.write_strobe + timing.write_hold) * 4 /
                           machine_config(traffic->machine)->lanes;
    request.kind = OPERATION_RESET;
    request.value = 0;
    request.operand = 1 + below(traffic, (one_in(traffic, 4) ? 24 : 10) * word_cycles);
    perform(traffic, one_in(traffic, 16) ? (operation_t){.kind = OPERATION_RESET} : request);

    /* Half of the time the first request is translated, so that no other can clear up before it. */
    if (one_in(traffic, 2))
        touch(traffic, 1, one_in(traffic, 2) ? border : pages[0]);
    scene = any_scene(traffic);
    for (int i = PAGES; i--;) {
        map_anywhere(&scene, pages[i]);
        open_way(&scene, i == PAGES - 1, pages[i]);
        touch(traffic, i == PAGES - 1, pages[i]);
    }
}

/* ---- Taking turns ---- */

static const struct {
    void (*run)(traffic_t *traffic, uint32_t variant);
    uint32_t variants;
    bool needs_lru;
} kinds[] = {
    {twin_pages, .variants = 4 * NUMBER_BITS},
    {twin_frames, .variants = 2 * NUMBER_BITS},
    {rights, .variants = 2 * 8 * 5},
    {flush, .variants = 4 * FLUSH_WAYS},
    {flush, .variants = 4 * FLUSH_WAYS},
    {crowd, .variants = 16},
    {far_pointer, .variants = 2 * NUMBER_BITS},
    {reserved_bit, .variants = 9},
    {long_access, .variants = PAGE_SHIFT + 1},
    {oldest_hit, .variants = 4, .needs_lru = true},
};

void hunts_list(traffic_t *traffic) {
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        if (kinds[kind].needs_lru && machine_config(traffic->machine)->tlb_policy != TLB_LRU)
            continue;
        assert(traffic->hunt_count + kinds[kind].variants <= MOST_HUNTS);
        for (uint32_t variant = 0; variant < kinds[kind].variants; variant++)
            traffic->hunts[traffic->hunt_count++] = (hunt_t){kind, variant};
    }
}

void hunt_next(traffic_t *traffic) {
    if (traffic->hunts_left == 0)
        traffic->hunts_left = traffic->hunt_count;
    hunt_t *drawn = &traffic->hunts[below(traffic, traffic->hunts_left)];
    hunt_t hunt = *drawn;
    *drawn = traffic->hunts[--traffic->hunts_left];
    traffic->hunts[traffic->hunts_left] = hunt;
    kinds[hunt.kind].run(traffic, hunt.variant);
}
