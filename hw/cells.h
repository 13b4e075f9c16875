/* hw/cells.h: the bytes inside a chip, at addresses of up to 24 bits. Every cell starts as X. */
#pragma once
#include "hw/pins.h"

typedef struct {
    uint8_t high, known;
} cell_t;

/* Starts as zeros. The first 1,024 cells are always there, so the 1KB chip never allocates. The
 * others are in a tree, which has only the branches that lead to cells in use. */
typedef struct {
    cell_t first[CHIP_BYTES];
    void *tree;
    bool lacked_memory; /* so a cell that was set is still X */
} cells_t;

cell_t cells_get_from_tree(const cells_t *cells, uint32_t address);
void cells_set_in_tree(cells_t *cells, uint32_t address, cell_t cell);

static inline cell_t cells_get(const cells_t *cells, uint32_t address) {
    return address < CHIP_BYTES ? cells->first[address] : cells_get_from_tree(cells, address);
}

static inline void cells_set(cells_t *cells, uint32_t address, cell_t cell) {
    if (address < CHIP_BYTES)
        cells->first[address] = cell;
    else
        cells_set_in_tree(cells, address, cell);
}

/* Puts X in every cell that an address with X or Z in it could name. To keep the time short, more
 * than ten such wires are taken to name all cells. */
void cells_spoil(cells_t *cells, wires_t address);

/* Puts X in all cells, and frees the tree. */
void cells_lose(cells_t *cells);
