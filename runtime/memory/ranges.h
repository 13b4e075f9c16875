/* memory/ranges.h: hands out ranges of guest addresses. It never touches them. */
#pragma once
#include "runtime/base/state.h"

typedef struct {
    vaddr_t start, end;
} range_t;

/* The free ranges, in address order, with no two adjacent. */
typedef GArray range_set_t;

range_set_t *range_set_new(vaddr_t start, vaddr_t end);

/* Takes the top of the highest free range that is large enough, if that lies at or above `floor`.
 * Returns its start, or 0. */
vaddr_t range_set_take(range_set_t *set, uint32_t size, vaddr_t floor);

void range_set_give(range_set_t *set, vaddr_t start, uint32_t size);
