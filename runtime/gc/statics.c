/* gc/statics.c: where static references live: in pinned object[]s of one page each. */
#include "runtime/gc/collection.h"

static void add_static_array(runtime_t *rt) {
    heap_t *heap = rt->heap;
    vaddr_t type = type_object(rt, vector_type(rt, builtin_type(rt, ELEMENT_OBJECT)));
    vaddr_t start = large_allocate(rt, PAGE_BYTES);
    if (!start)
        raise_default(rt, "System.OutOfMemoryException");
    large_object_at(heap, start)->holds_statics = true;
    vaddr_t array = start + HEADER_BYTES;
    heap->free_statics = (range_t){array + VECTOR_DATA, start + PAGE_BYTES};
    bitmap_set(rt->object_starts, array);
    store_word(rt, array, type);
    store_word(rt, array + ARRAY_LENGTH, (PAGE_BYTES - HEADER_BYTES - VECTOR_DATA) / WORD_BYTES);
}

vaddr_t gc_new_static(runtime_t *rt) {
    range_t *free = &rt->heap->free_statics;
    if (free->start == free->end)
        add_static_array(rt);
    free->start += WORD_BYTES;
    return free->start - WORD_BYTES;
}

bool gc_holds_static(const runtime_t *rt, vaddr_t address) {
    const large_object_t *object = large_object_at(rt->heap, address);
    return object && object->holds_statics;
}

vaddr_t static_address(runtime_t *rt, field_t *field) {
    if (!placed_static_address(rt, field))
        field->address = gc_new_static(rt);
    return field->address;
}
