#include "hw/cells.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Each hexadecimal digit of an address picks a branch, and the last picks a cell of a leaf. */
enum { DIGIT_BITS = 4, FAN_OUT = 1 << DIGIT_BITS, ROOT_SHIFT = MOST_ADDRESS_PINS - DIGIT_BITS };

cell_t cells_get_from_tree(const cells_t *cells, uint32_t address) {
    assert(address >> MOST_ADDRESS_PINS == 0);
    const void *node = cells->tree;
    for (int shift = ROOT_SHIFT; node && shift > 0; shift -= DIGIT_BITS)
        node = ((void *const *)node)[(address >> shift) % FAN_OUT];
    return node ? ((const cell_t *)node)[address % FAN_OUT] : (cell_t){0};
}

void cells_set_in_tree(cells_t *cells, uint32_t address, cell_t cell) {
    assert(address >> MOST_ADDRESS_PINS == 0);
    void **link = &cells->tree;
    for (int shift = ROOT_SHIFT;; shift -= DIGIT_BITS) {
        if (!*link && !cell.known)
            return;
        if (!*link && !(*link = calloc(FAN_OUT, shift ? sizeof(void *) : sizeof(cell_t)))) {
            cells->lacked_memory = true;
            return;
        }
        if (shift == 0)
            break;
        link = (void **)*link + (address >> shift) % FAN_OUT;
    }
    ((cell_t *)*link)[address % FAN_OUT] = cell;
}

void cells_spoil(cells_t *cells, wires_t address) {
    uint32_t open = address.x | address.z;
    if (__builtin_popcount(open) > ADDRESS_PINS) {
        cells_lose(cells);
        return;
    }
    for (uint32_t guess = open;; guess = (guess - 1) & open) {
        cells_set(cells, address.high | guess, (cell_t){0});
        if (guess == 0)
            break;
    }
}

static void free_tree(void *node, int shift) {
    for (int branch = 0; node && shift > 0 && branch < FAN_OUT; branch++)
        free_tree(((void **)node)[branch], shift - DIGIT_BITS);
    free(node);
}

void cells_lose(cells_t *cells) {
    memset(cells->first, 0, sizeof cells->first);
    free_tree(cells->tree, ROOT_SHIFT);
    cells->tree = NULL;
}
