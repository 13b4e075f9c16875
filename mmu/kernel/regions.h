/* mmu/kernel/regions.h: the reservations of one address space. */
#pragma once
#include "mmu/kernel/process.h"

/* All zeros is an empty set. */
typedef struct {
    region_t *items; /* by address */
    size_t count, capacity;
} regions_t;

void regions_free(regions_t *regions);

/* The region that holds `address`, or else the next above it, or else NULL. */
const region_t *regions_find(const regions_t *regions, vaddr_t address);

/* Copies the name. Returns false if the range overlaps a region, or if out of memory. */
bool regions_add(regions_t *regions, region_t region);
void regions_remove(regions_t *regions, const region_t *region);

/* Puts the region in place of what covers its range now, and joins it to neighbours of its name.
 * Returns false if out of memory. */
bool regions_replace(regions_t *regions, region_t region);

/* Whether every byte of the range is in some region. */
bool regions_cover(const regions_t *regions, vaddr_t address, uint32_t size);
