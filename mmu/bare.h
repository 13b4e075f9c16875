/* mmu/bare.h: the MMU with no kernel, for code that writes page tables of its own.
 *
 * After reset CR3 and CR0.WP are 0 and the TLB is empty. Each call settles the port first, and
 * does nothing on a halted machine. Do not change the tables or CR3 under a process. */
#pragma once
#include "mmu/machine.h"

/* Each of these two is an instruction of one cycle. */
void bare_load_cr3(machine_t *machine, paddr_t directory);
void bare_invlpg(machine_t *machine, vaddr_t address);

void bare_set_wp(machine_t *machine, bool write_protect);

/* Resets the MMU and the bus, in one cycle. The cells keep their contents. The other two arguments
 * are only passed on to probes, and hw/probe.h describes them. */
void bare_reset(machine_t *machine, const probe_request_t *interrupted, uint32_t after);

/* Any number of bytes at any alignment, as one physical request for each frame. */
void bare_read(machine_t *machine, paddr_t address, void *data, uint32_t size);
void bare_write(machine_t *machine, paddr_t address, const void *data, uint32_t size);

/* A write within one frame, whose first cycle also loads CR3 or is an INVLPG. */
void bare_write_with_strobe(machine_t *machine, paddr_t address, const void *data, uint32_t size,
                            control_t strobe, uint32_t operand);

typedef enum { MODE_SUPERVISOR, MODE_USER } privilege_t;

/* One request of 1 to PAGE_BYTES bytes. A fault is returned, not served. */
probe_response_t bare_access(machine_t *machine, privilege_t privilege, cpu_direction_t direction,
                             vaddr_t address, void *data, uint32_t size);

/* What the tables in the cells say of an address, with no side effect and no cost. */
page_walk_t bare_peek_walk(const machine_t *machine, vaddr_t address);

/* The same in short, with whether the TLB has the page. */
typedef struct {
    uint32_t directory_entry;
    bool present, in_tlb;
    uint32_t leaf_entry; /* the one that maps the page; 0 unless present */
    paddr_t paddr;       /* likewise */
} translation_t;

translation_t bare_peek_translation(const machine_t *machine, vaddr_t address);

/* What the TLB has for an address, likewise. */
typedef struct {
    bool is_held;
    bool is_set_full; /* unless it is held: a fill would displace another page */
    uint32_t mapping; /* see mmu/mapping.h */
} tlb_view_t;

tlb_view_t bare_peek_tlb(const machine_t *machine, vaddr_t address);
