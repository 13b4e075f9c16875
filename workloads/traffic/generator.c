#include "workloads/traffic/generator.h"

/* ---- Frames ---- */

bool is_table_frame(const traffic_t *traffic, paddr_t address) {
    bool found = false;
    for (size_t i = 0; i < DIRECTORIES; i++)
        found |= traffic->directories[i] == page_base(address);
    for (size_t i = 0; i < TABLES; i++)
        found |= traffic->tables[i] == page_base(address);
    return found;
}

/* On a board whose size is a power of two, the second of a pair differs from the first in every
 * bit. So each bit of CR3, and of a pointer to a table, is used at both levels. */
static void choose_pair(traffic_t *traffic, paddr_t pair[static 2]) {
    paddr_t last = traffic->ram_bytes - PAGE_BYTES, first;
    do
        first = below(traffic, traffic->ram_bytes / PAGE_BYTES) << PAGE_SHIFT;
    while (first == last - first || is_table_frame(traffic, first) ||
           is_table_frame(traffic, last - first));
    pair[0] = first;
    pair[1] = last - first;
    for (int i = 0; i < 2; i++)
        traffic->may_lead_to_table[table_index(pair[i])] = true;
}

void generator_choose_frames(traffic_t *traffic) {
    traffic->may_lead_to_table[0] = true;
    choose_pair(traffic, traffic->directories + 1);
    for (uint32_t i = 0; i < TABLES; i += 2)
        choose_pair(traffic, traffic->tables + i);
    traffic->frames[0] = traffic->ram_bytes - PAGE_BYTES;
    for (uint32_t i = 1; i < DATA_FRAMES; i++)
        while (is_table_frame(traffic, traffic->frames[i]))
            traffic->frames[i] = below(traffic, traffic->ram_bytes / PAGE_BYTES) << PAGE_SHIFT;
}

paddr_t pick_frame_past_board(traffic_t *traffic, uint32_t alignment) {
    uint32_t first = (traffic->ram_bytes + alignment - 1) / alignment;
    uint32_t count = UINT32_MAX / alignment - first + 1;
    return (first + (one_in(traffic, 4) ? 0 : below(traffic, count))) * alignment;
}

paddr_t pick_frame(traffic_t *traffic) {
    return one_in(traffic, 16) ? pick_frame_past_board(traffic, PAGE_BYTES)
                               : PICK(traffic, traffic->frames);
}

paddr_t pick_large_frame(traffic_t *traffic) {
    return one_in(traffic, 4) ? pick_frame_past_board(traffic, LARGE_BYTES)
                              : PICK(traffic, traffic->frames) & -(uint32_t)LARGE_BYTES;
}

/* ---- Pages, entries and accesses ---- */

/* A run of equal low bits makes a carry travel far when an access crosses to or from the page. */
vaddr_t pick_new_page(traffic_t *traffic) {
    static const vaddr_t edges[] = {0, 0x7ffff000, 0x80000000, 0xfffff000};
    if (one_in(traffic, 32))
        return PICK(traffic, edges);
    vaddr_t page = page_base((uint32_t)random_next(&traffic->random));
    if (!one_in(traffic, 4))
        return page;
    uint32_t run = page_base(((uint32_t)PAGE_BYTES << below(traffic, 32 - PAGE_SHIFT)) - 1);
    return one_in(traffic, 2) ? page | run : page & ~run;
}

uint32_t pick_other_flags(traffic_t *traffic) {
    uint32_t flags = below(traffic, PAGE_BYTES) & ~(FULL_RIGHTS | ENTRY_LARGE);
    return one_in(traffic, 2) ? flags & ~ENTRY_GLOBAL : flags;
}

operation_t pick_access(traffic_t *traffic, uint32_t address, uint32_t size) {
    operation_t access = {OPERATION_ACCESS, .address = address, .size = size};
    uint32_t draw = below(traffic, 8);
    access.accessor = draw < 2 ? ACCESSOR_SUPERVISOR : ACCESSOR_USER;
    access.write = draw % 2;
    access.value = random_next(&traffic->random) >> (size < 8 ? 64 - 8 * size : 0);
    return access;
}

void load_cr3(traffic_t *traffic, paddr_t directory) {
    perform(traffic,
            (operation_t){OPERATION_CR3, .address = directory | below(traffic, PAGE_BYTES)});
}

void set_write_protect(traffic_t *traffic, bool level) {
    if (traffic->write_protect != level)
        perform(traffic, (operation_t){OPERATION_WP, .value = level});
}

/* ---- Carrying out an operation ---- */

static void digest(traffic_t *traffic, uint64_t value) {
    traffic->report.digest = random_mix(traffic->report.digest + value + 1);
}

/* Follows bytes that have moved to or from one frame. */
static void account(traffic_t *traffic, bool write, paddr_t at, const uint8_t *data,
                    uint32_t size) {
    bool on_board = at < traffic->ram_bytes;
    bool wrong = false;
    digest(traffic, at);
    for (uint32_t i = 0; i < size; i++) {
        if (write && on_board)
            traffic->expected[at + i] = data[i];
        wrong |= !write && data[i] != (on_board ? traffic->expected[at + i] : 0);
        traffic->report.digest = traffic->report.digest * 31 + data[i];
    }
    traffic->report.wrong_reads += wrong && !machine_halted(traffic->machine);
}

static void follow_access(traffic_t *traffic, const operation_t *access,
                          const probe_response_t *response, const uint8_t *data) {
    uint32_t first = bytes_in_page(access->address, access->size);
    digest(traffic, cpu_now(machine_port(traffic->machine)));
    if (response->fault) {
        digest(traffic, (uint64_t)response->cr2 << 32 | response->error_code);
        return;
    }
    account(traffic, access->write, response->paddr[0], data, first);
    if (first < access->size)
        account(traffic, access->write, response->paddr[1], data + first, access->size - first);
}

static void follow_entry(traffic_t *traffic, const operation_t *write) {
    enum { GLOBAL_PAGE = ENTRY_PRESENT | ENTRY_GLOBAL };
    bool is_directory = false;
    for (size_t i = 0; i < DIRECTORIES; i++)
        is_directory |= traffic->directories[i] == page_base(write->address);
    uint64_t *counts = traffic->report.coverage.counts;
    counts[is_directory ? TRAFFIC_REMAP_DIRECTORY : TRAFFIC_REMAP]++;
    counts[TRAFFIC_GLOBAL] += (!is_directory || write->value & ENTRY_LARGE) &&
                              (write->value & GLOBAL_PAGE) == GLOBAL_PAGE;
    if (write->strobe == OPERATION_CR3)
        traffic->cr3 = page_base(write->operand);
}

static probe_response_t carry_out(traffic_t *traffic, const operation_t *operation) {
    uint8_t data[PAGE_BYTES];
    coverage_before(&traffic->meter, operation);
    probe_response_t response = operation_perform(traffic->machine, operation, data);
    coverage_after(&traffic->meter, operation, &response);
    if (traffic->coherence)
        coherence_note(traffic->coherence, operation);
    switch (operation->kind) {
    case OPERATION_ACCESS: follow_access(traffic, operation, &response, data); break;
    case OPERATION_ENTRY: follow_entry(traffic, operation); break;
    case OPERATION_CR3: traffic->cr3 = page_base(operation->address); break;
    case OPERATION_WP: traffic->write_protect = operation->value; break;
    case OPERATION_RESET: traffic->cr3 = traffic->write_protect = 0; break;
    }
    response.data = NULL;
    return response;
}

/* Only a 4MB page can lead there, and it keeps the low bits of the page's number. */
static bool leads_to_table(const traffic_t *traffic, vaddr_t address) {
    if (!traffic->may_lead_to_table[table_index(address)])
        return false;
    page_walk_t walk = bare_peek_walk(traffic->machine, address);
    return walk.present && is_table_frame(traffic, walk.paddr);
}

static bool reaches_table(const traffic_t *traffic, const operation_t *access) {
    if (access->accessor == ACCESSOR_PHYSICAL)
        return is_table_frame(traffic, access->address);
    return leads_to_table(traffic, access->address) ||
           leads_to_table(traffic, operation_last_part(access));
}

bool is_over(const traffic_t *traffic) {
    return cpu_now(machine_port(traffic->machine)) >= traffic->options.cycles ||
           machine_halted(traffic->machine);
}

probe_response_t perform(traffic_t *traffic, operation_t operation) {
    if (is_over(traffic) ||
        (operation.kind == OPERATION_ACCESS && reaches_table(traffic, &operation)))
        return (probe_response_t){0};
    machine_port(traffic->machine)->site++;
    if (traffic->options.on_operation)
        traffic->options.on_operation(traffic->options.context, &operation);
    for (operation_t flush;
         traffic->coherence && (flush = coherence_demand(traffic->coherence, &operation)).kind;)
        carry_out(traffic, &flush);
    return carry_out(traffic, &operation);
}
