#include "runtime/types/type_object.h"

#include "runtime/base/host_room.h"
#include "runtime/library/library.h"
#include "runtime/memory/access.h"
#include "runtime/memory/ranges.h"
#include "runtime/types/dispatch.h"
#include "runtime/types/loader.h"
#include "runtime/types/object_layout.h"

enum { LOADER_BYTES = UNMANAGED_BASE - LOADER_BASE, LOADER_COMMIT_BYTES = 0x10000 };

/* The memory is zero, because it is never reused. */
static vaddr_t loader_allocate(runtime_t *rt, uint64_t size, uint32_t alignment) {
    loader_t *loader = rt->loader;
    vaddr_t start = align_up(loader->heap_next, alignment);
    if (start + size > UNMANAGED_BASE)
        runtime_stop(rt, RUNTIME_FAILED, "type objects and statics are over the limit of %dMB",
                     LOADER_BYTES >> 20);
    if (loader->heap_next == LOADER_BASE)
        process_reserve(rt->process, LOADER_BASE, LOADER_BYTES, "loader heap");
    vaddr_t committed = align_up(loader->heap_next, LOADER_COMMIT_BYTES);
    loader->heap_next = start + (uint32_t)size;
    if (loader->heap_next > committed)
        process_commit(rt->process, committed,
                       align_up(loader->heap_next, LOADER_COMMIT_BYTES) - committed,
                       PROTECT_READ_WRITE);
    return start;
}

vaddr_t method_stub(runtime_t *rt, method_t *method) {
    if (!method->stub) {
        GPtrArray *stubs = rt->loader->stubs;
        if (stubs->len == (CODE_BASE - STUB_BASE) / GRANULE_BYTES)
            runtime_stop(rt, RUNTIME_FAILED, "the program is over the limit of %u methods",
                         stubs->len);
        method->stub = STUB_BASE + stubs->len * GRANULE_BYTES;
        g_ptr_array_add(stubs, method);
    }
    return method->stub;
}

method_t *method_at_stub(const runtime_t *rt, vaddr_t address) {
    uint32_t index = (address - STUB_BASE) / GRANULE_BYTES;
    const GPtrArray *stubs = rt->loader->stubs;
    return index < stubs->len && address % WORD_BYTES == 0 ? stubs->pdata[index] : NULL;
}

/* What a virtual call to the method should jump to now. */
static vaddr_t method_entry(runtime_t *rt, method_t *method) {
    vaddr_t address = method->code_address ? method->code_address : method_stub(rt, method);
    bool takes_box = method->owner->is_value_type && method_is_virtual(method);
    return address + (takes_box ? ENTRY_UNBOX : 0);
}

static vaddr_t slot_address(const runtime_t *rt, const type_t *type, uint32_t slot) {
    return type->object + slot_offset(rt, slot);
}

static void patch_table(runtime_t *rt, const type_t *type, method_t *method, uint32_t slots) {
    bool found = false;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (type->method_table->slots[slot] == method) {
            store_word(rt, slot_address(rt, type, slot), method_entry(rt, method));
            found = true;
        }
    }
    if (!found || !(method->flags & METHOD_VIRTUAL))
        return;
    for (const type_t *derived = type->first_derived; derived; derived = derived->next_derived)
        patch_table(rt, derived, method, derived->method_table->virtual_count);
}

void patch_slots(runtime_t *rt, method_t *method) {
    type_t *owner = method->owner;
    if (method->own_slot)
        store_word(rt, method->own_slot, method_entry(rt, method));
    if (!owner->is_open && type_object(rt, owner))
        patch_table(rt, owner, method, owner->method_table->count);
}

vaddr_t dispatch_slot(runtime_t *rt, type_t *type, method_t *method) {
    method_t *target = dispatch_method(rt, type, method);
    const method_table_t *table = type_method_table(rt, type);
    uint32_t slot = method_slot(rt, target);
    if (slot < table->virtual_count && table->slots[slot] == target)
        return slot_address(rt, type, slot);
    /* A generic instantiation, a default interface method, or one of a vector's. */
    if (!target->own_slot) {
        target->own_slot = loader_allocate(rt, WORD_BYTES, WORD_BYTES);
        store_word(rt, target->own_slot, method_entry(rt, target));
    }
    return target->own_slot;
}

static bool needs_static_storage(const field_t *field) {
    return field->flags & MEMBER_STATIC && !(field->flags & FIELD_LITERAL);
}

/* An image is read-only. The whole section is copied, because its fields may overlap. */
static vaddr_t writable_copy(runtime_t *rt, const assembly_t *assembly, blob_t section) {
    memo_answer_t *copy = runtime_memo(rt, assembly, section.data);
    if (!copy->address) {
        vaddr_t start = loader_allocate(rt, section.size, sizeof(uint64_t));
        memory_copy(rt, start, image_address(assembly, section), section.size);
        TABLE_APPEND(rt, rt->loader->data_copies, ((range_t){start, start + section.size}));
        copy->address = start;
    }
    return copy->address;
}

static vaddr_t data_address(runtime_t *rt, field_t *field) {
    const assembly_t *assembly = field->owner->assembly;
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t row = metadata_find_one(metadata, FIELD_RVA_FIELD, field->row);
    uint32_t rva = metadata_value(metadata, FIELD_RVA_RVA, row);
    blob_t data = image_at(&assembly->image, rva);
    if (data.overrun || data.size < type_size(rt, field_type(rt, field)))
        raise_bad_image(rt, assembly, "a field whose data is outside the file");
    blob_t section = image_writable_section(&assembly->image, rva);
    if (field->flags & FIELD_INIT_ONLY || !section.size)
        return image_address(assembly, data);
    return writable_copy(rt, assembly, section) + (section.size - data.size);
}

static void add_static_roots(runtime_t *rt, vaddr_t address, pointer_map_t pointers) {
    for (uint32_t i = 0; i < pointers.count; i++)
        TABLE_APPEND(rt, rt->loader->static_roots,
                     (vaddr_t){address + (pointers.slots[i] & ~SLOT_FLAGS)});
}

static void place_static(runtime_t *rt, field_t *field) {
    type_t *type = field_type(rt, field);
    if (metadata_find_attribute(type_metadata(field->owner), token_make(TABLE_FIELD, field->row),
                                "System", "ThreadStaticAttribute")) {
        field->is_thread_static = true;
        field->offset = rt->loader->thread_statics++;
    } else if (type_storage(rt, type) != STORAGE_REFERENCE) {
        field->address =
            loader_allocate(rt, type_size(rt, type), MIN(type_alignment(rt, type), WORD_BYTES));
        add_static_roots(rt, field->address, value_pointers(rt, type));
    }
}

vaddr_t placed_static_address(runtime_t *rt, field_t *field) {
    type_object(rt, field->owner);
    if (!needs_static_storage(field) || field->is_thread_static || field->owner->is_open)
        raise_exception(rt, "System.InvalidProgramException", "Field '%s' has no static address.",
                        field->name);
    if (!field->address && field->flags & FIELD_HAS_RVA)
        field->address = data_address(rt, field);
    return field->address;
}

/* Works out what the allocator and the collector need to know of an instance. */
static void describe_instances(runtime_t *rt, type_t *type) {
    if (type_is_array(type)) {
        uint32_t bounds = type->element == ELEMENT_ARRAY ? 2 * WORD_BYTES * type->rank : 0;
        type->data_offset = VECTOR_DATA + bounds;
        type->base_size = HEADER_BYTES + type->data_offset;
        type->element_size = MAX(type_size(rt, type->inner), 1);
        type->pointers = value_pointers(rt, type->inner);
        type->holds_ephemerons =
            rt->library->is_ephemeron && rt->library->is_ephemeron(rt, type->inner);
    } else if (type->element == ELEMENT_STRING) {
        type->data_offset = VECTOR_DATA;
        type->base_size = STRING_BASE_BYTES;
        type->element_size = sizeof(gunichar2);
    } else {
        const layout_t *layout = type_layout(rt, type);
        type->data_offset = type->is_value_type ? BOX_DATA : 0;
        type->base_size = MAX(align_up(HEADER_BYTES + type->data_offset + layout->size, WORD_BYTES),
                              SMALLEST_OBJECT_BYTES);
        pointer_slot_t *slots = RUNTIME_NEW(rt, pointer_slot_t, layout->pointers.count);
        for (uint32_t i = 0; i < layout->pointers.count; i++)
            slots[i] = layout->pointers.slots[i] + (int32_t)type->data_offset;
        type->pointers = (pointer_map_t){layout->pointers.count, slots};
    }
    if (type->element == ELEMENT_CLASS && type_base(rt, type)) {
        method_t *finalize = known_method(rt, "System.Object:Finalize()");
        type->has_finalizer = find_override(rt, type, finalize) != finalize;
    }
}

/* All that can fail comes before any address is handed out. */
static void prepare(runtime_t *rt, type_t *type) {
    type_method_table(rt, type);
    describe_instances(rt, type);
    const field_list_t *fields = type_fields(rt, type);
    for (field_t *field = fields->items; field < fields->items + fields->count; field++)
        if (needs_static_storage(field) && !(field->flags & FIELD_HAS_RVA))
            type_size(rt, field_type(rt, field));
}

vaddr_t create_type_object(runtime_t *rt, type_t *type) {
    /* A type that can have no instances needs its object only as a handle. */
    bool concrete = !type->is_open && (type->definition || type_is_array(type));
    type_t *base = concrete ? type_base(rt, type) : NULL;
    vaddr_t base_object = base ? type_object(rt, base) : 0;
    if (concrete)
        prepare(rt, type);
    uint32_t slots = concrete ? type->method_table->count : 0;

    type->object = loader_allocate(rt, slot_offset(rt, slots), GRANULE_BYTES);
    rt->types_at[(type->object - LOADER_BASE) >> GRANULE_SHIFT] = type;
    if (base) {
        type->next_derived = base->first_derived;
        base->first_derived = type;
    }
    const type_object_form_t *form = &rt->library->type_objects;
    store_word(rt, type->object + form->base_offset, base_object);
    memory_write(rt, type->object + TYPE_OBJECT_INSTANCE_SIZE, (word_t[]){type->base_size, slots},
                 2 * WORD_BYTES);
    for (uint32_t slot = 0; slot < slots; slot++)
        store_word(rt, slot_address(rt, type, slot),
                   method_entry(rt, type->method_table->slots[slot]));
    const field_list_t *fields = type_fields(rt, type);
    for (field_t *field = fields->items; concrete && field < fields->items + fields->count; field++)
        if (needs_static_storage(field) && !(field->flags & FIELD_HAS_RVA))
            place_static(rt, field);
    if (form->describe)
        form->describe(rt, type);
    return type->object;
}

bool loader_heap_holds_static(runtime_t *rt, vaddr_t address) {
    for (guint i = 0; i < rt->loader->data_copies->len; i++) {
        range_t copy = g_array_index(rt->loader->data_copies, range_t, i);
        if (address >= copy.start && address < copy.end)
            return true;
    }
    uint32_t granule = (MIN(address, rt->loader->heap_next) - LOADER_BASE) >> GRANULE_SHIFT;
    while (granule && !rt->types_at[granule])
        granule--;
    const type_t *type = rt->types_at[granule];
    const field_list_t *fields = type ? type->fields : NULL;
    if (!fields || !type->method_table ||
        address < slot_address(rt, type, type->method_table->count))
        return false;
    for (const field_t *field = fields->items; field < fields->items + fields->count; field++)
        if (field->address && address - field->address < type_size(rt, field->type))
            return true;
    return false;
}

word_t field_handle(runtime_t *rt, field_t *field) {
    if (!field->handle) {
        g_ptr_array_add(rt->loader->field_handles, field);
        field->handle = rt->loader->field_handles->len;
    }
    return field->handle;
}

field_t *field_at_handle(runtime_t *rt, word_t handle) {
    const GPtrArray *fields = rt->loader->field_handles;
    if (handle - 1 >= fields->len)
        runtime_corrupted(rt, "0x%08x is used as a field handle, but is none", handle);
    return fields->pdata[handle - 1];
}
