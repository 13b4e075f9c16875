#include "mmu/translate.h"

void mmu_start_records(const mmu_t *mmu, access_t *access, probe_page_t pages[2]) {
    uint32_t first = bytes_in_page(access->address, access->size);
    access->pages = pages;
    for (uint32_t i = 0; i < (first < access->size ? 2 : 1); i++) {
        vaddr_t address = access->address + i * first;
        pages[i] = (probe_page_t){
            .cycle = mmu->bus->cycles,
            .vaddr = address,
            .size = i == 0 ? first : access->size - first,
            .site = mmu->bus->site,
            .origin = access->origin,
            .write = access->mode & ACCESS_WRITE,
            .tlb_set = address >> PAGE_SHIFT & mmu->tlb.set_mask,
        };
    }
}

void mmu_show_records(mmu_t *mmu, const access_t *access) {
    for (uint32_t i = 0; i < access->pages_counted; i++)
        BUS_NOTIFY(mmu->bus, page, &access->pages[i]);
}

ALWAYS_INLINE bool translate_part(mmu_t *mmu, access_t *access, uint32_t part, vaddr_t address) {
    probe_page_t *record = access->pages ? &access->pages[part] : NULL;
    bool counted = part == access->pages_counted;
    access->pages_counted += counted;
    walk_result_t result = translate(mmu, address, access->mode, counted, record);
    if (result.fault)
        access->response =
            (probe_response_t){.fault = true, .error_code = result.value, .cr2 = address};
    else
        access->response.paddr[part] = result.value;

    if (record && result.fault) {
        record->fault = true;
        record->error_code = result.value;
    } else if (record) {
        record->translated = true;
        record->paddr = result.value;
    }
    return !result.fault;
}

ALWAYS_INLINE void announce(bus_t *bus, probe_request_t request) {
    bus_catch_up(bus);
    request.cycle = bus->cycles;
    request.site = bus->site;
    if (!request.write)
        request.data = NULL;
    BUS_NOTIFY(bus, request, &request);
}

bool mmu_request(mmu_t *mmu, access_t *access) {
    bus_t *bus = mmu->bus;
    bool write = access->mode & ACCESS_WRITE;
    announce(bus, (probe_request_t){.address = access->address,
                                    .size = access->size,
                                    .data = access->data,
                                    .origin = access->origin,
                                    .write = write,
                                    .user = access->mode & ACCESS_USER});

    probe_response_t *response = &access->response;
    *response = (probe_response_t){.data = write ? NULL : access->data};
    uint32_t first = bytes_in_page(access->address, access->size);
    if (translate_part(mmu, access, 0, access->address) &&
        (first == access->size || translate_part(mmu, access, 1, access->address + first))) {
        bus_label_t label = {access->address, access->origin, true};
        bus_move(bus, write, response->paddr[0], access->data, first, label);
        label.vaddr += first;
        if (first < access->size)
            bus_move(bus, write, response->paddr[1], access->data + first, access->size - first,
                     label);
    }
    response->cycle = bus->cycles;
    BUS_NOTIFY(bus, response, response);
    return !response->fault;
}

void mmu_physical(mmu_t *mmu, cpu_direction_t direction, paddr_t address, void *data,
                  uint32_t size) {
    bus_t *bus = mmu->bus;
    bool write = direction == CPU_WRITE;
    announce(bus, (probe_request_t){.address = address,
                                    .size = size,
                                    .data = data,
                                    .origin = ORIGIN_KERNEL,
                                    .write = write,
                                    .physical = true});
    bus_move(bus, write, address, data, size, (bus_label_t){.origin = ORIGIN_KERNEL});
    probe_response_t response = {
        .cycle = bus->cycles, .data = write ? NULL : data, .paddr = {address}};
    BUS_NOTIFY(bus, response, &response);
}

void mmu_control(mmu_t *mmu, control_t control, uint32_t value) {
    bus_catch_up(mmu->bus);
    BUS_NOTIFY(mmu->bus, control, mmu->bus->cycles, control, value);
    switch (control) {
    case CONTROL_CR3:
        mmu->cr3 = page_base(value);
        tlb_invalidate_local(&mmu->tlb);
        break;
    case CONTROL_INVLPG: tlb_invalidate_page(&mmu->tlb, value >> PAGE_SHIFT); break;
    case CONTROL_WP: mmu->write_protect = value; break;
    }
}

void mmu_reset(mmu_t *mmu, const probe_request_t *interrupted, uint32_t after) {
    bus_catch_up(mmu->bus);
    BUS_NOTIFY(mmu->bus, reset, interrupted, after);
    mmu->bus->word = 0;
    mmu->cr3 = 0;
    mmu->write_protect = false;
    tlb_invalidate_all(&mmu->tlb);
}
