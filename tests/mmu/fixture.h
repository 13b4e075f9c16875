/* tests/mmu/fixture.h: machines, processes and accesses, made in one line. */
#pragma once
#include <glib.h>

#include "mmu/bare.h"
#include "mmu/kernel/process.h"
#include "tests/support/test.h"

enum { BASE = 0x00400000 };

machine_config_t board_of(uint64_t ram_bytes);
machine_t *build(machine_config_t config);

/* A new, active process with `pages` readable and writable pages at BASE. */
process_t *process_with_pages(machine_t *machine, uint32_t pages);

static inline vaddr_t page_at(uint32_t index) {
    return BASE + index * PAGE_BYTES;
}

/* As a CPU does it: through the direct tables where they allow. */
cpu_status_t cpu_move(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, void *data,
                      uint32_t size);

/* These fail the test unless the access succeeds. */
uint32_t load(process_t *process, vaddr_t address);
void store(process_t *process, vaddr_t address, uint32_t value);

void assert_same_machines(const machine_t *one, const machine_t *other);
