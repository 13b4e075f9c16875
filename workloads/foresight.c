#include "workloads/foresight.h"

#include "mmu/paging.h"

/* A use is one page of one access, and is known by its place in the order. */
struct foresight {
    GHashTable *last_use; /* by space and page */
    GArray *next_use;     /* by use; 0 for never again */
    guint told;
};

foresight_t *foresight_create(void) {
    foresight_t *foresight = g_new0(foresight_t, 1);
    foresight->last_use = g_hash_table_new(NULL, NULL);
    foresight->next_use = g_array_new(FALSE, TRUE, sizeof(guint));
    return foresight;
}

void foresight_destroy(foresight_t *foresight) {
    if (!foresight)
        return;
    g_hash_table_unref(foresight->last_use);
    g_array_unref(foresight->next_use);
    g_free(foresight);
}

static uint32_t pages_touched(vaddr_t address, uint32_t size) {
    return (page_offset(address) + size + PAGE_BYTES - 1) / PAGE_BYTES;
}

void foresight_note(foresight_t *foresight, uint32_t space, vaddr_t address, uint32_t size) {
    for (uint32_t i = 0; i < pages_touched(address, size); i++) {
        void *page = GUINT_TO_POINTER(page_base(address + i * PAGE_BYTES) | space);
        guint use = foresight->next_use->len;
        void *last = NULL;
        if (g_hash_table_lookup_extended(foresight->last_use, page, NULL, &last))
            g_array_index(foresight->next_use, guint, GPOINTER_TO_UINT(last)) = use;
        g_hash_table_insert(foresight->last_use, page, GUINT_TO_POINTER(use));
        g_array_set_size(foresight->next_use, use + 1);
    }
}

void foresight_tell(foresight_t *foresight, process_t *process, vaddr_t address, uint32_t size) {
    for (uint32_t i = 0; i < pages_touched(address, size); i++) {
        guint next = g_array_index(foresight->next_use, guint, foresight->told++);
        process_foresee(process, page_base(address + i * PAGE_BYTES), next ? next : NEVER_AGAIN);
    }
}
