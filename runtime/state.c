#include "runtime/state.h"

#include <string.h>

enum { CHUNK_BYTES = 128 * 1024 };

void *runtime_allocate(runtime_t *rt, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size >= rt->chunk_left) {
        rt->chunk_left = MAX(size, CHUNK_BYTES);
        rt->chunk_next = g_malloc0(rt->chunk_left);
        g_ptr_array_add(rt->chunks, rt->chunk_next);
    }
    void *memory = rt->chunk_next;
    rt->chunk_next += size;
    rt->chunk_left -= size;
    return memory;
}

const char *runtime_keep(runtime_t *rt, char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memcpy(runtime_allocate(rt, size), text, size);
    g_free(text);
    return copy;
}

void *runtime_part(runtime_t *rt, const runtime_part_t *kind) {
    void *part = g_hash_table_lookup(rt->parts, kind);
    if (!part) {
        part = runtime_allocate(rt, kind->size);
        g_hash_table_insert(rt->parts, (void *)kind, part);
        if (kind->init)
            kind->init(rt, part);
    }
    return part;
}

void *runtime_keep_array(runtime_t *rt, GArray *array) {
    size_t bytes = (size_t)array->len * g_array_get_element_size(array);
    void *copy = runtime_allocate(rt, bytes);
    return bytes ? memcpy(copy, array->data, bytes) : copy;
}
