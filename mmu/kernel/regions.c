#include "mmu/kernel/regions.h"

#include <stdlib.h>
#include <string.h>

void regions_free(regions_t *regions) {
    for (size_t i = 0; i < regions->count; i++)
        free((char *)regions->items[i].name);
    free(regions->items);
}

static size_t count_below(const regions_t *regions, vaddr_t address) {
    size_t low = 0;
    for (size_t high = regions->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (regions->items[middle].address + regions->items[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const region_t *regions_find(const regions_t *regions, vaddr_t address) {
    size_t at = count_below(regions, address);
    return at < regions->count ? &regions->items[at] : NULL;
}

static bool make_room(regions_t *regions) {
    if (regions->count < regions->capacity)
        return true;
    size_t capacity = regions->capacity * 2 + 16;
    region_t *items = reallocarray(regions->items, capacity, sizeof *items);
    if (!items)
        return false;
    regions->items = items;
    regions->capacity = capacity;
    return true;
}

bool regions_add(regions_t *regions, region_t region) {
    size_t at = count_below(regions, region.address);
    if (at < regions->count && regions->items[at].address < region.address + region.size)
        return false;
    if (!make_room(regions) || !(region.name = strdup(region.name ? region.name : "")))
        return false;
    region_t *place = &regions->items[at];
    memmove(place + 1, place, (regions->count++ - at) * sizeof *place);
    *place = region;
    return true;
}

void regions_remove(regions_t *regions, const region_t *region) {
    size_t at = region - regions->items;
    free((char *)region->name);
    memmove(&regions->items[at], region + 1, (--regions->count - at) * sizeof *region);
}

/* Makes `address` the edge of a region, if it lies within one. */
static bool split_at(regions_t *regions, vaddr_t address) {
    size_t at = count_below(regions, address);
    if (at == regions->count || regions->items[at].address >= address)
        return true;
    region_t whole = regions->items[at];
    regions->items[at].size = address - whole.address;
    if (regions_add(regions, (region_t){address, whole.address + whole.size - address, whole.name}))
        return true;
    regions->items[at] = whole;
    return false;
}

static void join_to_previous(regions_t *regions, size_t at) {
    if (at == 0 || at >= regions->count)
        return;
    region_t *previous = &regions->items[at - 1];
    const region_t *region = previous + 1;
    if (previous->address + previous->size == region->address &&
        !strcmp(previous->name, region->name)) {
        previous->size += region->size;
        regions_remove(regions, region);
    }
}

bool regions_replace(regions_t *regions, region_t region) {
    vaddr_t end = region.address + region.size;
    if (!split_at(regions, region.address) || !split_at(regions, end) ||
        !(region.name = strdup(region.name)))
        return false;
    size_t at = count_below(regions, region.address);
    while (at + 1 < regions->count && regions->items[at + 1].address < end)
        regions_remove(regions, &regions->items[at + 1]);
    free((char *)regions->items[at].name);
    regions->items[at] = region;
    join_to_previous(regions, at + 1);
    join_to_previous(regions, at);
    return true;
}

bool regions_cover(const regions_t *regions, vaddr_t address, uint32_t size) {
    for (vaddr_t end = address + size; address < end;) {
        const region_t *region = regions_find(regions, address);
        if (!region || region->address > address)
            return false;
        address = region->address + region->size;
    }
    return true;
}
