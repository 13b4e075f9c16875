/* mmu/cpu_port.c: the accesses that are not direct. Three functions can make one. Each is slower
 * than the one before it, and takes what that one passes on:
 *
 *   access_in_tally()   1 to 8 bytes in one page, after a TLB hit or a walk that writes nothing.
 *                       Like a direct access, it copies the cells and adds to the tally.
 *   access_one_page()   Any access within one page that nothing watches. It uses the bus.
 *   access_in_full()    Everything else: two pages, probes and events.
 *
 * The last two leave page faults to retry_until_served(). cpu_open() is the first half of
 * access_in_tally(), for native code, which makes the copy itself. */
#include <assert.h>

#include "mmu/machine_parts.h"
#include "mmu/translate.h"

#define NEVER_INLINE static __attribute__((noinline))

uint64_t cpu_settle(cpu_port_t *port) {
    machine_enter(port->machine);
    machine_leave(port->machine);
    return port->machine->bus.cycles;
}

uint64_t cpu_now(const cpu_port_t *port) {
    return port->machine->bus.cycles + cpu_read_tally(&port->machine->cpu).cycles;
}

void cpu_sleep(cpu_port_t *port, uint64_t cycles) {
    /* No sleep takes the clock so far that it could wrap. */
    const uint64_t end_of_time = UINT64_MAX / 2;
    bus_t *bus = &port->machine->bus;
    machine_enter(port->machine);
    uint64_t left = bus->cycles < end_of_time ? end_of_time - bus->cycles : 0;
    if (!port->machine->halt)
        bus_idle(bus, cycles < left ? cycles : left, true);
    machine_leave(port->machine);
}

static uint32_t user_mode(bool write) {
    return write ? ACCESS_USER | ACCESS_WRITE : ACCESS_USER;
}

static bool is_in_one_page(vaddr_t address, uint32_t size) {
    return page_offset(address) + size <= PAGE_BYTES;
}

/* ---- Accesses that use the bus ---- */

static access_t user_access(const cpu_t *cpu, bool write, vaddr_t address, void *data,
                            uint32_t size) {
    return (access_t){.address = address,
                      .size = size,
                      .data = data,
                      .mode = user_mode(write),
                      .origin = cpu->port.origin};
}

/* Tries an access until it succeeds, or the kernel cannot serve one of its faults. Then it leaves
 * the machine. `status` is the kernel's answer to an earlier fault, or else CPU_OK. */
ALWAYS_INLINE cpu_status_t retry_until_served(machine_t *machine, access_t *access,
                                              cpu_status_t status) {
    mmu_t *mmu = &machine->cpu.mmu;
    while (status == CPU_OK && !machine->halt && !mmu_request(mmu, access))
        status = kernel_serve_fault(machine->kernel, access);
    if (status == CPU_OK && machine->config.replace == REPLACE_LRU)
        kernel_note_use(machine->kernel, access);
    mmu_end_access(mmu, access);
    machine_leave(machine);
    return machine->halt ? CPU_HALTED : status;
}

NEVER_INLINE cpu_status_t access_in_full(machine_t *machine, bool write, vaddr_t address,
                                         void *data, uint32_t size) {
    access_t access = user_access(&machine->cpu, write, address, data, size);
    probe_page_t pages[2];
    mmu_begin_access(&machine->cpu.mmu, &access, pages);
    return retry_until_served(machine, &access, CPU_OK);
}

cpu_status_t cpu_supervisor_access(cpu_port_t *port, cpu_direction_t direction, vaddr_t address,
                                   void *data, uint32_t size) {
    machine_t *machine = port->machine;
    access_t access = user_access(&machine->cpu, direction == CPU_WRITE, address, data, size);
    access.mode &= ~ACCESS_USER;
    probe_page_t pages[2];
    machine_enter(machine);
    mmu_begin_access(&machine->cpu.mmu, &access, pages);
    return retry_until_served(machine, &access, CPU_OK);
}

/* Carries on after access_one_page() has faulted. Its lookup is already counted. */
NEVER_INLINE cpu_status_t serve_first_fault(machine_t *machine, bool write, vaddr_t address,
                                            void *data, uint32_t size) {
    access_t access = user_access(&machine->cpu, write, address, data, size);
    access.pages_counted = 1;
    access.response.cr2 = address;
    return retry_until_served(machine, &access, kernel_serve_fault(machine->kernel, &access));
}

NEVER_INLINE cpu_status_t access_one_page(cpu_t *cpu, bool write, vaddr_t address, void *data,
                                          uint32_t size) {
    assert(size >= 1 && size <= PAGE_BYTES);
    machine_t *machine = cpu->port.machine;
    bus_t *bus = &machine->bus;
    machine_enter(machine);
    if (UNLIKELY(!machine->may_skip_records || !is_in_one_page(address, size) ||
                 bus->cycles >= bus->next_event))
        return access_in_full(machine, write, address, data, size);

    walk_result_t result = translate(&machine->cpu.mmu, address, user_mode(write), true, NULL);
    if (UNLIKELY(result.fault))
        return serve_first_fault(machine, write, address, data, size);
    bus_move(bus, write, result.value, data, size,
             (bus_label_t){address, machine->cpu.port.origin, true});
    machine_leave(machine);
    return machine->halt ? CPU_HALTED : CPU_OK;
}

/* ---- Accesses that only add to the tally ---- */

/* What a direct access of this size adds to the tally, apart from its TLB hit. */
static cpu_tally_t transfers_cost(const cpu_port_t *port, bool write, uint32_t size) {
    return port->hit_cost[write][size] - TALLY_HIT;
}

/* The mapping of a page that has the usual walk; or else 0, which serves no user. It asks as the
 * supervisor's read would, because the caller checks the rights of hits and misses alike. */
ALWAYS_INLINE uint32_t quick_walk(const mmu_t *mmu, vaddr_t address) {
    walk_result_t walked = mmu_walk(mmu, WALKER_QUICK, address, SUPERVISOR_READ);
    return walked.fault ? 0 : walked.value;
}

/* Opens a closed page, adds the cost of its lookup to the tally, and returns its entry in the
 * direct table. It changes nothing and returns 0 if the lookup needs the bus, or would push the
 * page with the number `kept` out of the TLB. */
ALWAYS_INLINE uintptr_t look_up_and_open(cpu_t *cpu, bool write, vaddr_t address, uint32_t kept) {
    mmu_t *mmu = &cpu->mmu;
    tlb_t *tlb = &mmu->tlb;
    uint32_t page = address >> PAGE_SHIFT;
    tlb_entry_t *entry = tlb_find(tlb, page);
    uint32_t mapping = entry ? entry->mapping : quick_walk(mmu, address);
    if (UNLIKELY(!mapping_serves(mapping, user_mode(write), mmu->write_protect) ||
                 !board_is_plain(&mmu->bus->board, mapping)))
        return 0;
    if (entry) {
        tlb_note_hit(tlb, entry);
        cpu->port.tally += TALLY_HIT;
    } else {
        entry = tlb_victim(tlb, page);
        if (UNLIKELY(entry->page == kept))
            return 0;
        tlb_fill(tlb, entry, page, mapping);
        mmu->misses++;
        cpu->port.tally += PAGING_LEVELS * transfers_cost(&cpu->port, false, ENTRY_BYTES);
    }
    return tlb_open(tlb, entry, mmu->bus->board.cells);
}

NEVER_INLINE uintptr_t open_with_any_tlb(cpu_t *cpu, bool write, vaddr_t address, uint32_t kept) {
    return look_up_and_open(cpu, write, address, kept);
}

/* The default TLB gets its own copy of look_up_and_open(), whose loops the compiler unrolls. */
ALWAYS_INLINE uintptr_t open_page(cpu_t *cpu, bool write, vaddr_t address, uint32_t kept) {
    enum { DEFAULT_WAYS = 4 };
    const tlb_t *tlb = &cpu->mmu.tlb;
    if (LIKELY(tlb->ways == DEFAULT_WAYS && !tlb->youngest))
        return look_up_and_open(cpu, write, address, kept);
    return open_with_any_tlb(cpu, write, address, kept);
}

ALWAYS_INLINE cpu_status_t access_in_tally(cpu_t *cpu, bool write, vaddr_t address, void *data,
                                           uint32_t size) {
    cpu_port_t *port = &cpu->port;
    if (UNLIKELY(!cpu->mmu.may_open || cpu_tally_due(port->tally) || size - 1 >= 8 ||
                 !is_in_one_page(address, size)))
        return access_one_page(cpu, write, address, data, size);
    uintptr_t host_offset = port->direct[write][address >> PAGE_SHIFT];
    if (host_offset)
        port->tally += TALLY_HIT;
    else if (!(host_offset = open_page(cpu, write, address, address >> PAGE_SHIFT)))
        return access_one_page(cpu, write, address, data, size);

    void *cells = (void *)(host_offset + address); // NOLINT(performance-no-int-to-ptr)
    copy_bytes(write ? cells : data, write ? data : cells, size);
    uint32_t transfers = bus_count_transfers(cpu->mmu.bus, address, size);
    cpu_charge(port, transfers * transfers_cost(port, write, 1));
    return CPU_OK;
}

uintptr_t cpu_open(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, uint32_t size,
                   vaddr_t kept) {
    const mmu_t *mmu = &cpu_of(port)->mmu;
    uint32_t page = address >> PAGE_SHIFT;
    uint32_t kept_page = kept >> PAGE_SHIFT;
    if (UNLIKELY(!mmu->may_open || !is_in_one_page(address, size)))
        return 0;
    uintptr_t host_offset = port->direct[direction][page];
    if (!host_offset) {
        /* Under LRU, only one page of each set is open. */
        if (UNLIKELY(mmu->tlb.youngest && !((page ^ kept_page) & mmu->tlb.set_mask)))
            return 0;
        host_offset = open_page(cpu_of(port), direction, address, kept_page);
        if (UNLIKELY(!host_offset))
            return 0;
        port->tally -= TALLY_HIT; /* the lookup is counted, and hit_cost will count it again */
    }
    if (UNLIKELY(address & (size - 1))) {
        uint32_t extra_transfers =
            bus_count_transfers(mmu->bus, address, size) - bus_count_transfers(mmu->bus, 0, size);
        port->tally += extra_transfers * transfers_cost(port, direction, 1);
    }
    return host_offset;
}

cpu_status_t cpu_access(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, void *data,
                        uint32_t size) {
    /* Each direction gets its own copy of the inlined code. */
    if (direction == CPU_WRITE)
        return access_in_tally(cpu_of(port), true, address, data, size);
    return access_in_tally(cpu_of(port), false, address, data, size);
}
