/* The generator keeps two directories and four tables, and rewrites their entries at random, often
 * with no flush. It draws on few pages and frames, so that they meet in the TLB and alias.
 *
 * Each statement draws at most one number: C leaves the order within an expression open. */
#include "mmu/traffic.h"

#include "hw/host.h"
#include "mmu/bare.h"
#include "mmu/random.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The tables' own frames. No access may reach them, even through a 4MB page at address 0, so no
 * table index below, nor the one after it, is among these numbers. */
enum { DIRECTORY_FRAME = 8, DIRECTORIES = 2, TABLE_FRAME = 10, TABLES = 4 };
enum { DATA_FRAMES = 24, RECENT_PAGES = 8 };

/* Neighbours, for accesses across pages, tables, the two halves and the top of the 4GB. The rest
 * share TLB sets, or give each address bit a turn. */
static const uint16_t directory_indexes[] = {0, 1, 0x155, 0x1ff, 0x200, 0x2aa, 0x3ff};
static const uint16_t table_indexes[] = {0,  1,  2,  3,   4,   5,   6,     16,    17,    18,   32,
                                         33, 64, 65, 128, 256, 512, 0x155, 0x2aa, 0x3fe, 0x3ff};

typedef struct {
    machine_t *machine;
    cpu_port_t *port;
    random_t random;
    uint32_t ram_bytes;
    uint8_t *expected; /* what each cell should hold; page tables apart */
    paddr_t frames[DATA_FRAMES];
    vaddr_t recent[RECENT_PAGES];
    bool write_protect, coherent;
    traffic_report_t report;
} traffic_t;

const char *traffic_label(traffic_kind_t kind) {
#define X(identifier, label) label,
    static const char *const labels[] = {TRAFFIC_KINDS(X)};
#undef X
    return labels[kind];
}

static uint32_t below(traffic_t *traffic, uint32_t bound) {
    return random_below(&traffic->random, bound);
}

static bool one_in(traffic_t *traffic, uint32_t count) {
    return random_one_in(&traffic->random, count);
}

#define PICK(traffic, array) ((array)[below(traffic, COUNT(array))])

static void cover(traffic_t *traffic, traffic_kind_t kind, bool happened) {
    traffic->report.covered[kind] += happened;
}

static void digest(traffic_t *traffic, uint64_t value) {
    traffic->report.digest = random_mix(traffic->report.digest + value + 1);
}

/* ---- Tables ---- */

static paddr_t pick_frame_past_board(traffic_t *traffic, uint32_t alignment) {
    uint32_t first = (traffic->ram_bytes + alignment - 1) / alignment;
    uint32_t count = UINT32_MAX / alignment - first + 1;
    return (first + (one_in(traffic, 2) ? 0 : below(traffic, count))) * alignment;
}

/* Mostly a usable entry. Bits that the MMU ignores are set at random. */
static uint32_t pick_flags(traffic_t *traffic) {
    uint32_t flags = below(traffic, PAGE_BYTES) | ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_USER;
    for (uint32_t bit = ENTRY_PRESENT; bit <= ENTRY_USER; bit *= 2)
        if (one_in(traffic, 12))
            flags &= ~bit;
    if (one_in(traffic, 2))
        flags &= ~ENTRY_GLOBAL;
    return flags;
}

static void invalidate_page(traffic_t *traffic, uint32_t directory, uint32_t table) {
    bare_invlpg(traffic->machine, directory << LARGE_SHIFT | table << PAGE_SHIFT);
    cover(traffic, TRAFFIC_INVLPG, true);
}

static translation_t peek(const traffic_t *traffic, uint32_t directory, uint32_t table) {
    return bare_peek_translation(traffic->machine, directory << LARGE_SHIFT | table << PAGE_SHIFT);
}

/* The pages under a directory entry that an access can start in or run into, if they have all these
 * flags. It does no more than a kernel must, since more would hide a TLB that forgets too little.
 */
static void invalidate_directory_entry(traffic_t *traffic, uint32_t directory, uint32_t flags) {
    bool is_large = peek(traffic, directory, 0).directory_entry & ENTRY_LARGE;
    for (size_t i = 0; i < (is_large ? 1 : 2 * COUNT(table_indexes)); i++) {
        uint32_t table = is_large ? below(traffic, TABLE_ENTRIES)
                                  : (table_indexes[i / 2] + i % 2) % TABLE_ENTRIES;
        if ((peek(traffic, directory, table).leaf_entry & flags) == flags)
            invalidate_page(traffic, directory, table);
    }
}

static void write_table_entry(traffic_t *traffic, uint32_t table, uint32_t index) {
    uint32_t entry = pick_flags(traffic);
    entry |= one_in(traffic, 32) ? pick_frame_past_board(traffic, PAGE_BYTES)
                                 : PICK(traffic, traffic->frames);
    bare_write(traffic->machine, entry_address((TABLE_FRAME + table) << PAGE_SHIFT, index), &entry,
               ENTRY_BYTES);
    for (size_t i = 0; traffic->coherent && i < COUNT(directory_indexes); i++)
        invalidate_page(traffic, directory_indexes[i], index);
    cover(traffic, TRAFFIC_REMAP, true);
    cover(traffic, TRAFFIC_GLOBAL, entry & ENTRY_GLOBAL && entry & ENTRY_PRESENT);
}

static void write_directory_entry(traffic_t *traffic, uint32_t directory, uint32_t index) {
    uint32_t entry = pick_flags(traffic) & ~ENTRY_LARGE;
    if (one_in(traffic, 4)) {
        entry |= ENTRY_LARGE | (one_in(traffic, 2) ? PAGE_BYTES : 0);
        entry |= one_in(traffic, 8) ? pick_frame_past_board(traffic, LARGE_BYTES)
                                    : PICK(traffic, traffic->frames) & -(uint32_t)LARGE_BYTES;
        if (one_in(traffic, 6))
            entry |= 2U * PAGE_BYTES << below(traffic, __builtin_popcount(ENTRY_LARGE_RESERVED));
    } else if (one_in(traffic, 64)) {
        entry |= pick_frame_past_board(traffic, PAGE_BYTES);
    } else {
        entry |= (TABLE_FRAME + below(traffic, TABLES)) << PAGE_SHIFT;
    }
    if (traffic->coherent)
        invalidate_directory_entry(traffic, index, ENTRY_PRESENT);
    bare_write(traffic->machine, entry_address((DIRECTORY_FRAME + directory) << PAGE_SHIFT, index),
               &entry, ENTRY_BYTES);
    cover(traffic, TRAFFIC_REMAP_DIRECTORY, true);
}

static void load_cr3(traffic_t *traffic) {
    paddr_t directory = (DIRECTORY_FRAME + below(traffic, DIRECTORIES)) << PAGE_SHIFT;
    for (size_t i = 0; traffic->coherent && i < COUNT(directory_indexes); i++)
        invalidate_directory_entry(traffic, directory_indexes[i], ENTRY_GLOBAL);
    bare_load_cr3(traffic->machine, directory | below(traffic, PAGE_BYTES));
    cover(traffic, TRAFFIC_CR3, true);
}

/* ---- Accesses ---- */

static vaddr_t pick_page(traffic_t *traffic) {
    vaddr_t *page = &PICK(traffic, traffic->recent);
    if (one_in(traffic, 5)) {
        *page = (vaddr_t)PICK(traffic, directory_indexes) << LARGE_SHIFT;
        *page |= (vaddr_t)PICK(traffic, table_indexes) << PAGE_SHIFT;
    }
    return *page;
}

/* Long accesses are rare, or they would take all the cycles. */
static uint32_t pick_size(traffic_t *traffic) {
    uint32_t draw = below(traffic, 4096);
    if (draw == 0)
        return one_in(traffic, 2) ? PAGE_BYTES : 1 + below(traffic, PAGE_BYTES);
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

/* Follows bytes that have moved to or from one frame. */
static void account(traffic_t *traffic, bool write, paddr_t at, const uint8_t *data,
                    uint32_t size) {
    bool on_board = at < traffic->ram_bytes;
    bool wrong = false;
    cover(traffic, TRAFFIC_OFF_BOARD, !on_board);
    digest(traffic, at);
    for (uint32_t i = 0; i < size; i++) {
        if (write && on_board)
            traffic->expected[at + i] = data[i];
        wrong |= !write && data[i] != (on_board ? traffic->expected[at + i] : 0);
        traffic->report.digest = traffic->report.digest * 31 + data[i];
    }
    traffic->report.wrong_reads += wrong && !machine_halted(traffic->machine);
}

/* A user's access goes through the direct tables where it can, as a CPU's does. */
static probe_response_t issue(traffic_t *traffic, privilege_t privilege, cpu_direction_t direction,
                              vaddr_t address, uint8_t *data, uint32_t size) {
    const uint8_t *cells = privilege == MODE_USER
                               ? cpu_try_direct(traffic->port, direction, address, data, size)
                               : NULL;
    if (!cells)
        return bare_access(traffic->machine, privilege, direction, address, data, size);
    return (probe_response_t){.paddr = {cells - machine_cells(traffic->machine)}};
}

static void note_fault(traffic_t *traffic, const probe_response_t *response, vaddr_t address) {
    uint32_t cause = response->error_code & (ERROR_PRESENT | ERROR_RESERVED);
    digest(traffic, (uint64_t)response->cr2 << 32 | response->error_code);
    cover(traffic, TRAFFIC_ABSENT, cause == 0);
    cover(traffic, TRAFFIC_PROTECTION, cause == ERROR_PRESENT);
    cover(traffic, TRAFFIC_RESERVED, cause & ERROR_RESERVED);
    cover(traffic, TRAFFIC_SECOND_PAGE, response->cr2 != address);
}

static void access_virtual(traffic_t *traffic) {
    uint8_t data[PAGE_BYTES];
    uint32_t size = pick_size(traffic);
    vaddr_t address = pick_page(traffic);
    address += pick_offset(traffic, size);
    bool write = one_in(traffic, 2);
    privilege_t privilege = one_in(traffic, 4) ? MODE_SUPERVISOR : MODE_USER;
    uint32_t first = bytes_in_page(address, size);
    random_fill(&traffic->random, data, size);

    probe_response_t response =
        issue(traffic, privilege, write ? CPU_WRITE : CPU_READ, address, data, size);
    cover(traffic, write ? TRAFFIC_WRITE : TRAFFIC_READ, true);
    cover(traffic, TRAFFIC_SUPERVISOR, privilege == MODE_SUPERVISOR);
    cover(traffic, TRAFFIC_UNALIGNED, address % size != 0);
    cover(traffic, TRAFFIC_LONG, size > 8);
    cover(traffic, TRAFFIC_CROSSING, first < size);
    if (response.fault) {
        note_fault(traffic, &response, address);
        return;
    }
    translation_t tables = bare_peek_translation(traffic->machine, address);
    bool stale = !tables.present || tables.paddr != response.paddr[0];
    cover(traffic, TRAFFIC_STALE, stale);
    cover(traffic, TRAFFIC_LARGE, !stale && tables.directory_entry & ENTRY_LARGE);
    account(traffic, write, response.paddr[0], data, first);
    if (first < size)
        account(traffic, write, response.paddr[1], data + first, size - first);
}

static void access_physical(traffic_t *traffic) {
    uint8_t data[PAGE_BYTES];
    uint32_t size = pick_size(traffic);
    paddr_t address = PICK(traffic, traffic->frames);
    address += pick_offset(traffic, size);
    size = bytes_in_page(address, size);
    bool write = one_in(traffic, 2);
    random_fill(&traffic->random, data, size);
    if (write)
        bare_write(traffic->machine, address, data, size);
    else
        bare_read(traffic->machine, address, data, size);
    cover(traffic, TRAFFIC_PHYSICAL, true);
    account(traffic, write, address, data, size);
}

/* ---- The run ---- */

static void remap(traffic_t *traffic) {
    vaddr_t page = pick_page(traffic);
    if (one_in(traffic, 4))
        write_directory_entry(traffic, below(traffic, DIRECTORIES), directory_index(page));
    else
        write_table_entry(traffic, below(traffic, TABLES), table_index(page));
}

static void invalidate(traffic_t *traffic) {
    vaddr_t page = pick_page(traffic);
    bare_invlpg(traffic->machine, page + below(traffic, PAGE_BYTES));
    cover(traffic, TRAFFIC_INVLPG, true);
}

static void toggle_write_protect(traffic_t *traffic) {
    traffic->write_protect = !traffic->write_protect;
    bare_set_wp(traffic->machine, traffic->write_protect);
    cover(traffic, TRAFFIC_WP, true);
}

static void idle(traffic_t *traffic) {
    if (one_in(traffic, 32))
        cpu_sleep(traffic->port, 1 + below(traffic, 24));
    else
        cpu_charge(traffic->port, (1 + below(traffic, 3)) * TALLY_INSTRUCTION);
    cover(traffic, TRAFFIC_IDLE, true);
}

/* The weights add up to 1024. CR3 loads are rare enough for the TLB to fill between them. */
static void step(traffic_t *traffic) {
    static const struct {
        uint32_t weight;
        void (*run)(traffic_t *traffic);
    } steps[] = {
        {800, access_virtual}, {100, idle},      {60, remap},
        {30, access_physical}, {20, invalidate}, {12, toggle_write_protect},
        {2, load_cr3},
    };
    uint32_t draw = below(traffic, 1024);
    size_t chosen = 0;
    for (; chosen + 1 < COUNT(steps) && draw >= steps[chosen].weight; chosen++)
        draw -= steps[chosen].weight;
    steps[chosen].run(traffic);
}

static void set_up(traffic_t *traffic) {
    enum { OWN_FRAMES = DIRECTORIES + TABLES };
    uint32_t last = traffic->ram_bytes / PAGE_BYTES - 1;
    for (uint32_t i = 0; i < DATA_FRAMES; i++) {
        uint32_t frame = below(traffic, last + 1 - OWN_FRAMES);
        frame += frame >= DIRECTORY_FRAME ? OWN_FRAMES : 0;
        traffic->frames[i] = frame << PAGE_SHIFT;
    }
    /* The two ends of the board are always among them. */
    traffic->frames[0] = last << PAGE_SHIFT;
    traffic->frames[1] = 0;
    for (uint32_t table = 0; table < TABLES; table++)
        for (size_t i = 0; i < COUNT(table_indexes); i++)
            write_table_entry(traffic, table, table_indexes[i]);
    for (uint32_t directory = 0; directory < DIRECTORIES; directory++)
        for (size_t i = 0; i < COUNT(directory_indexes); i++)
            write_directory_entry(traffic, directory, directory_indexes[i]);
    load_cr3(traffic);
}

traffic_report_t traffic_run(machine_t *machine, uint64_t seed, uint64_t cycles, bool coherent) {
    traffic_t traffic = {
        .machine = machine,
        .port = machine_port(machine),
        .random = {random_mix(seed)},
        .ram_bytes = machine_config(machine)->ram_bytes,
    };
    traffic.expected = lazy_allocate(traffic.ram_bytes);
    if (!traffic.expected) {
        machine_halt(machine, HALT_HOST, "the host has no memory for checking random traffic");
        return traffic.report;
    }
    traffic.port->origin = ORIGIN_REPLAY;
    set_up(&traffic);
    traffic.coherent = coherent;
    for (uint64_t now; (now = cpu_now(traffic.port)) < cycles && !machine_halted(machine);) {
        digest(&traffic, now);
        traffic.port->site++;
        step(&traffic);
    }
    cpu_settle(traffic.port);
    lazy_free(traffic.expected, traffic.ram_bytes);
    return traffic.report;
}
