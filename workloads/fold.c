#include "workloads/fold.h"

void fold_init(fold_t *fold) {
    *fold = (fold_t){.slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
}

void fold_clear(fold_t *fold) {
    g_clear_pointer(&fold->slots, g_hash_table_unref);
}

uint32_t fold_find_slot(fold_t *fold, uint64_t region) {
    uint32_t slot = GPOINTER_TO_UINT(g_hash_table_lookup(fold->slots, &region));
    if (slot)
        return slot;
    uint32_t known = g_hash_table_size(fold->slots);
    /* A late region's slot follows from its address, so it need not be remembered. */
    slot = 1 + (known < FOLD_SLOTS ? known : (uint32_t)(region % FOLD_SLOTS));
    if (known < FOLD_SLOTS + FOLD_MOST_COUNTED)
        g_hash_table_insert(fold->slots, g_memdup2(&region, sizeof region), GUINT_TO_POINTER(slot));
    return slot;
}

uint32_t fold_sharing(const fold_t *fold) {
    return MAX(g_hash_table_size(fold->slots), FOLD_SLOTS) - FOLD_SLOTS;
}
