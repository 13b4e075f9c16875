/* mmu/mmu.h: the MMU's registers and the requests that it takes. It knows nothing of the kernel. */
#pragma once
#include "hw/bus.h"
#include "mmu/tlb.h"

typedef struct {
    bus_t bus;
    tlb_t tlb;
    paddr_t cr3;
    bool write_protect;
    bool may_open; /* whether hits may bypass the MMU through the direct tables */
    uint64_t hits, misses, faults;
} mmu_t;

/* One access of the CPU, over all its retries. */
typedef struct {
    vaddr_t address;
    uint32_t size;
    uint8_t *data;
    uint32_t mode; /* ERROR_WRITE and ERROR_USER, as a fault would report them */
    origin_t origin;
    uint32_t pages_counted; /* in the TLB's hits and misses */
    probe_page_t *pages;    /* room for two records, or NULL where nobody watches */
    probe_response_t response;
} access_t;

static inline vaddr_t access_last_page(const access_t *access) {
    return page_base(access->address + access->size - 1);
}

/* Prepares the records of an access, if there is a probe to show them to. */
void mmu_begin_access(mmu_t *mmu, access_t *access, probe_page_t pages[2]);
void mmu_end_access(mmu_t *mmu, const access_t *access);

/* One try. Fills the access's response, and returns false for a fault. */
bool mmu_request(mmu_t *mmu, access_t *access);

/* 1 or more bytes within one frame. */
void mmu_physical(mmu_t *mmu, cpu_direction_t direction, paddr_t address, void *data,
                  uint32_t size);

/* After a strobe, the caller must go on with an idle cycle or a physical request. */
void mmu_control(mmu_t *mmu, control_t control, uint32_t value);
