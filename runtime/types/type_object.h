/* types/type_object.h: what the guest sees of a type, in the loader heap.
 *
 *   +0   the base's type object, or 0       <- an object's type pointer, and a type handle
 *   +4   bytes in an instance, less any elements
 *   +8   number of slots
 *   +12  method table: inherited virtual slots, new virtual slots, other declared methods
 *        statics, except references, which sit in a pinned array
 *
 * A library whose managed code reads type objects moves the base and the method table further on.
 *
 * A slot holds its method's stub address until the first call, and its code address after.
 * Nothing here runs managed code or collects garbage. */
#pragma once
#include "runtime/library/library.h"
#include "runtime/types/type.h"

enum { TYPE_OBJECT_INSTANCE_SIZE = 4, TYPE_OBJECT_SLOT_COUNT = 8 };

static inline uint32_t slot_offset(const runtime_t *rt, uint32_t slot) {
    return rt->library->type_objects.slots_offset + slot * WORD_BYTES;
}

/* Added to a stub or code address, each makes the call adjust its arguments on the way in. */
enum {
    ENTRY_UNBOX = 4,      /* `this` is a box, and the method takes the value's address */
    ENTRY_DROP_FIRST = 8, /* the method does not take the first word */
    ENTRY_FLAGS = ENTRY_UNBOX | ENTRY_DROP_FIRST,
};

vaddr_t create_type_object(runtime_t *rt, type_t *type);

static inline vaddr_t type_object(runtime_t *rt, type_t *type) {
    return type->object ? type->object : create_type_object(rt, type);
}

static inline type_t *type_at_or_null(const runtime_t *rt, vaddr_t address) {
    uint32_t offset = address - LOADER_BASE;
    return offset < UNMANAGED_BASE - LOADER_BASE && offset % GRANULE_BYTES == 0
               ? rt->types_at[offset >> GRANULE_SHIFT]
               : NULL;
}

/* Ends the run with a diagnosis if the address is no type object's. */
static inline type_t *type_at(runtime_t *rt, vaddr_t address) {
    type_t *type = type_at_or_null(rt, address);
    if (G_UNLIKELY(!type))
        runtime_corrupted(rt, "0x%08x is used as a type pointer, but no type object is there",
                          address);
    return type;
}

/* What a System.RuntimeType holds, and back. The handle of NULL is 0. */
static inline word_t type_handle(runtime_t *rt, type_t *type) {
    if (!type)
        return 0;
    bool is_tagged = !type->definition && !type_is_array(type);
    return type_object(rt, type) + (is_tagged ? rt->library->type_objects.handle_tag : 0);
}

static inline type_t *type_at_handle(runtime_t *rt, word_t handle) {
    return type_at(rt, handle & ~rt->library->type_objects.handle_tag);
}

/* Whether an address in the loader heap is a static field's, rather than a type object's own. */
bool loader_heap_holds_static(runtime_t *rt, vaddr_t address);

/* As static_address() of gc/heap.h, but 0 for a reference that has no place in the heap yet. */
vaddr_t placed_static_address(runtime_t *rt, field_t *field);

/* The address that stands for the method, as a function pointer and as its handle. */
vaddr_t method_stub(runtime_t *rt, method_t *method);

/* From a stub address, with any entry flags; NULL if it is none. */
method_t *method_at_stub(const runtime_t *rt, vaddr_t address);

/* The slot through which a virtual call of `method` goes, for an object of exactly `type`. */
vaddr_t dispatch_slot(runtime_t *rt, type_t *type, method_t *method);

/* Writes a newly compiled method's code address into every slot that holds its stub. */
void patch_slots(runtime_t *rt, method_t *method);

word_t field_handle(runtime_t *rt, field_t *field);
field_t *field_at_handle(runtime_t *rt, word_t handle); /* ends the run if it is none */
