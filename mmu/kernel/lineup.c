#include "mmu/kernel/lineup.h"

static void put(lineup_t *lineup, uint32_t at, resident_t resident) {
    lineup->heap[at] = resident;
    lineup->positions[resident.frame] = at;
}

/* Fills the hole at `at`, after moving it up or down to where the resident belongs. */
static void place(lineup_t *lineup, uint32_t at, resident_t resident) {
    const resident_t *heap = lineup->heap;
    for (; at > 0 && resident.key < heap[(at - 1) / 2].key; at = (at - 1) / 2)
        put(lineup, at, heap[(at - 1) / 2]);
    for (uint32_t child = 2 * at + 1; child < lineup->count; child = 2 * at + 1) {
        child += child + 1 < lineup->count && heap[child + 1].key < heap[child].key;
        if (resident.key <= heap[child].key)
            break;
        put(lineup, at, heap[child]);
        at = child;
    }
    put(lineup, at, resident);
}

void lineup_add(lineup_t *lineup, resident_t resident) {
    place(lineup, lineup->count++, resident);
}

resident_t lineup_remove(lineup_t *lineup, uint32_t frame) {
    uint32_t at = lineup->positions[frame];
    resident_t removed = lineup->heap[at];
    if (at != --lineup->count)
        place(lineup, at, lineup->heap[lineup->count]);
    return removed;
}

void lineup_set_key(lineup_t *lineup, uint32_t frame, uint64_t key) {
    resident_t resident = *lineup_find(lineup, frame);
    resident.key = key;
    place(lineup, lineup->positions[frame], resident);
}
