/* mmu/mmu.h: the MMU's registers and the requests that it takes. It knows nothing of the kernel. */
#pragma once
#include "hw/bus.h"
#include "mmu/tlb.h"

typedef struct {
    bus_t *bus; /* shared, and owned by the machine */
    tlb_t tlb;
    paddr_t cr3;
    bool write_protect; /* CR0.WP */
    bool may_open;      /* whether pages may be opened in the direct tables */
    uint64_t hits, misses, faults;
} mmu_t;

/* One access of the CPU, over all its retries. */
typedef struct {
    vaddr_t address;
    uint32_t size;
    uint8_t *data;
    uint32_t mode; /* see mmu/mapping.h */
    origin_t origin;
    uint32_t pages_counted; /* how many have had their TLB lookup counted */
    probe_page_t *pages;    /* room for two records, or NULL where nobody watches */
    probe_response_t response;
} access_t;

static inline vaddr_t access_last_page(const access_t *access) {
    return page_base(access->address + access->size - 1);
}

void mmu_start_records(const mmu_t *mmu, access_t *access, probe_page_t pages[2]);
void mmu_show_records(mmu_t *mmu, const access_t *access);

/* These two go around all the tries of an access. If a probe watches pages, they keep a record of
 * each page in `pages`, and then show the records to it. */
static inline void mmu_begin_access(mmu_t *mmu, access_t *access, probe_page_t pages[2]) {
    bus_catch_up(mmu->bus);
    if (mmu->bus->pages_watched)
        mmu_start_records(mmu, access, pages);
}

static inline void mmu_end_access(mmu_t *mmu, const access_t *access) {
    if (access->pages)
        mmu_show_records(mmu, access);
}

/* Makes one try at an access. Fills the access's response, and returns false for a fault. */
bool mmu_request(mmu_t *mmu, access_t *access);

/* Moves 1 or more bytes within one frame, with no translation. */
void mmu_physical(mmu_t *mmu, cpu_direction_t direction, paddr_t address, void *data,
                  uint32_t size);

/* After a strobe, the caller must go on with an idle cycle or a physical request. */
void mmu_control(mmu_t *mmu, control_t control, uint32_t value);

/* The caller must go on with an idle cycle. */
void mmu_reset(mmu_t *mmu, const probe_request_t *interrupted, uint32_t after);
