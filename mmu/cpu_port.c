/* mmu/cpu_port.c: the accesses that are not direct. Each takes the cheapest of three ways that can
 * serve it: access_tallied(), access_settled() and access_with_kernel(). */
#include <assert.h>

#include "mmu/machine_parts.h"
#include "mmu/translate.h"

uint64_t cpu_settle(cpu_port_t *port) {
    machine_enter(port->machine);
    machine_leave(port->machine);
    return port->machine->mmu.bus.cycles;
}

uint64_t cpu_now(const cpu_port_t *port) {
    return port->machine->mmu.bus.cycles + machine_tallied(port->machine).cycles;
}

void cpu_sleep(cpu_port_t *port, uint64_t cycles) {
    /* No sleep takes the clock so far that it could wrap. */
    const uint64_t end_of_time = UINT64_MAX / 2;
    bus_t *bus = &port->machine->mmu.bus;
    machine_enter(port->machine);
    uint64_t left = bus->cycles < end_of_time ? end_of_time - bus->cycles : 0;
    if (!port->machine->halt)
        bus_idle(bus, cycles < left ? cycles : left, true);
    machine_leave(port->machine);
}

static uint32_t user_mode(bool write) {
    return write ? ERROR_USER | ERROR_WRITE : ERROR_USER;
}

/* Tries an access until it succeeds, with the kernel serving each fault. If `faulted`, the first
 * try is over already, and faulted on the access's only page. */
static __attribute__((noinline)) cpu_status_t access_with_kernel(machine_t *machine, uint32_t mode,
                                                                 vaddr_t address, void *data,
                                                                 uint32_t size, bool faulted) {
    assert(size >= 1 && size <= PAGE_BYTES);
    mmu_t *mmu = &machine->mmu;
    access_t access = {
        .address = address,
        .size = size,
        .data = data,
        .mode = mode,
        .origin = machine->port.origin,
        .pages_counted = faulted,
        .response.cr2 = address,
    };
    probe_page_t pages[2];
    cpu_status_t status = CPU_OK;
    if (faulted)
        status = kernel_serve_fault(&machine->kernel, &access);
    else
        mmu_begin_access(mmu, &access, pages);
    while (status == CPU_OK && !machine->halt && !mmu_request(mmu, &access))
        status = kernel_serve_fault(&machine->kernel, &access);
    if (status == CPU_OK && machine->config.replace == REPLACE_LRU)
        kernel_note_use(&machine->kernel, &access);
    mmu_end_access(mmu, &access);
    machine_leave(machine);
    return machine->halt ? CPU_HALTED : status;
}

/* An access within one page that nothing watches needs no records, and is tried without them. */
static __attribute__((noinline)) cpu_status_t
access_settled(machine_t *machine, bool write, vaddr_t address, void *data, uint32_t size) {
    mmu_t *mmu = &machine->mmu;
    uint32_t mode = user_mode(write);
    machine_enter(machine);
    if (UNLIKELY(!machine->unhindered || size - 1 >= PAGE_BYTES - page_offset(address) ||
                 mmu->bus.cycles >= mmu->bus.deadline))
        return access_with_kernel(machine, mode, address, data, size, false);

    walk_result_t result = translate(mmu, address, mode, true, NULL);
    if (UNLIKELY(result.fault))
        return access_with_kernel(machine, mode, address, data, size, true);
    bus_move(&mmu->bus, write, result.value, data, size,
             (bus_label_t){address, machine->port.origin, true});
    machine_leave(machine);
    return machine->halt ? CPU_HALTED : CPU_OK;
}

/* What one transfer adds to the tally. */
static cpu_tally_t transfer_cost(const cpu_port_t *port, bool write) {
    return port->hit_cost[write][1] - TALLY_HIT;
}

/* Opens a closed page if that takes a TLB hit, or a walk that only reads, and adds the lookup to
 * the tally. Otherwise, or if page `kept` would leave the TLB, it changes nothing and returns 0. */
ALWAYS_INLINE uintptr_t open_any_page(machine_t *machine, bool write, vaddr_t address,
                                      uint32_t kept) {
    mmu_t *mmu = &machine->mmu;
    tlb_t *tlb = &mmu->tlb;
    uint32_t page = address >> PAGE_SHIFT;
    uint32_t needed = user_mode(write) | (write ? ENTRY_DIRTY : 0);
    tlb_entry_t *entry = tlb_find(tlb, page);
    uint32_t mapping = entry ? entry->mapping : walk_without_writes(mmu, address);
    if (UNLIKELY(~mapping & needed || !board_is_plain(&mmu->bus.board, mapping)))
        return 0;
    if (entry) {
        tlb_note_hit(tlb, entry);
        machine->port.tally += TALLY_HIT;
    } else {
        entry = tlb_victim(tlb, page);
        if (UNLIKELY(entry->page == kept))
            return 0;
        tlb_write(tlb, entry, page, mapping);
        tlb_make_youngest(tlb, entry);
        mmu->misses++;
        machine->port.tally += 2 * (machine->port.hit_cost[CPU_READ][ENTRY_BYTES] - TALLY_HIT);
    }
    return tlb_open(tlb, entry, mmu->bus.board.cells);
}

static __attribute__((noinline)) uintptr_t open_unusual_page(machine_t *machine, bool write,
                                                             vaddr_t address, uint32_t kept) {
    return open_any_page(machine, write, address, kept);
}

/* The same, with a copy of its own for the usual TLB, whose loops the compiler then unrolls. */
ALWAYS_INLINE uintptr_t open_page(machine_t *machine, bool write, vaddr_t address, uint32_t kept) {
    enum { USUAL_WAYS = 4 };
    const tlb_t *tlb = &machine->mmu.tlb;
    if (LIKELY(tlb->ways == USUAL_WAYS && !tlb->youngest))
        return open_any_page(machine, write, address, kept);
    return open_unusual_page(machine, write, address, kept);
}

/* While the direct tables may be open, a short access goes into the tally like a direct one. */
ALWAYS_INLINE cpu_status_t access_tallied(cpu_port_t *port, bool write, vaddr_t address, void *data,
                                          uint32_t size) {
    machine_t *machine = port->machine;
    if (UNLIKELY(!machine->mmu.may_open || cpu_tally_due(port->tally) || size - 1 >= 8 ||
                 page_offset(address) + size > PAGE_BYTES))
        return access_settled(machine, write, address, data, size);
    uintptr_t bias = port->direct[write][address >> PAGE_SHIFT];
    if (bias)
        port->tally += TALLY_HIT;
    else if (!(bias = open_page(machine, write, address, address >> PAGE_SHIFT)))
        return access_settled(machine, write, address, data, size);

    void *cells = (void *)(bias + address); // NOLINT(performance-no-int-to-ptr)
    copy_bytes(write ? cells : data, write ? data : cells, size);
    cpu_charge(port,
               bus_count_transfers(&machine->mmu.bus, address, size) * transfer_cost(port, write));
    return CPU_OK;
}

uintptr_t cpu_open(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, uint32_t size,
                   vaddr_t kept) {
    const mmu_t *mmu = &port->machine->mmu;
    uint32_t page = address >> PAGE_SHIFT;
    uint32_t kept_page = kept >> PAGE_SHIFT;
    if (UNLIKELY(!mmu->may_open || page_offset(address) + size > PAGE_BYTES))
        return 0;
    uintptr_t bias = port->direct[direction][page];
    if (!bias) {
        /* Under LRU, only one page of each set is open. */
        if (UNLIKELY(mmu->tlb.youngest && !((page ^ kept_page) & mmu->tlb.set_mask)))
            return 0;
        bias = open_page(port->machine, direction, address, kept_page);
        if (UNLIKELY(!bias))
            return 0;
        port->tally -= TALLY_HIT; /* the lookup is counted, and hit_cost will count it again */
    }
    if (UNLIKELY(address & (size - 1)))
        port->tally +=
            transfer_cost(port, direction) * (bus_count_transfers(&mmu->bus, address, size) -
                                              bus_count_transfers(&mmu->bus, 0, size));
    return bias;
}

cpu_status_t cpu_access(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, void *data,
                        uint32_t size) {
    if (direction == CPU_WRITE)
        return access_tallied(port, true, address, data, size);
    return access_tallied(port, false, address, data, size);
}
