#include "runtime/objects/object.h"

#include "runtime/base/scope.h"
#include "runtime/base/stepping.h"
#include "runtime/library/library.h"
#include "runtime/types/dispatch.h"
#include "runtime/types/loader.h"

static inline void report_allocation(runtime_t *rt, vaddr_t object, const type_t *type,
                                     uint32_t size) {
    REPORT_STEP(rt, .kind = STEP_ALLOCATE, .object = object, .type = type, .bytes = size,
                .is_box = type->is_value_type);
}

/* Writes the header and the type pointer, then `first` and zeros to the end. */
static inline void initialize(runtime_t *rt, vaddr_t object, const type_t *type, uint32_t size,
                              word_t first) {
    word_t head[] = {0, type->object, first};
    memory_write_padded(rt, object - HEADER_BYTES, head, sizeof head, size);
    report_allocation(rt, object, type, size);
}

static inline void prepare_type(runtime_t *rt, type_t *type) {
    type_object(rt, type);
    if (G_UNLIKELY(!type->base_size))
        raise_exception(rt, "System.InvalidProgramException", "The type can have no instances.");
}

vaddr_t new_object(runtime_t *rt, type_t *type) {
    prepare_type(rt, type);
    uint32_t size = (uint32_t)instance_bytes(type, 0);
    vaddr_t object = gc_allocate(rt, size);
    initialize(rt, object, type, size, 0);
    rt->stats.boxes += type->is_value_type;
    if (type->has_finalizer)
        gc_register_finalizer(rt, object);
    return object;
}

vaddr_t new_vector(runtime_t *rt, type_t *type, int32_t length) {
    prepare_type(rt, type);
    if (length < 0)
        raise_default(rt, "System.OverflowException");
    uint64_t size = instance_bytes(type, (uint32_t)length);
    vaddr_t array = gc_allocate(rt, size);
    initialize(rt, array, type, (uint32_t)size, (word_t)length);
    return array;
}

vaddr_t new_vector_of(runtime_t *rt, type_t *element, int32_t length) {
    return new_vector(rt, vector_type(rt, element), length);
}

vaddr_t new_array(runtime_t *rt, type_t *type, const int32_t *lengths,
                  const int32_t *lower_bounds) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < type->rank; i++) {
        if (lengths[i] < 0)
            raise_default(rt, "System.OverflowException");
        count = MIN(count * (uint32_t)lengths[i], INT32_MAX);
    }
    vaddr_t array = new_vector(rt, type, (int32_t)count);
    if (type->element == ELEMENT_VECTOR)
        return array;
    uint32_t bytes = type->rank * WORD_BYTES;
    memory_write(rt, array + ARRAY_DIMENSIONS, lengths, bytes);
    if (lower_bounds)
        memory_write(rt, array + ARRAY_DIMENSIONS + bytes, lower_bounds, bytes);
    return array;
}

vaddr_t clone_object(runtime_t *rt, vaddr_t object) {
    scope_t scope = scope_open(rt);
    scope_root(rt, &object);
    object_shape_t shape = object_shape(rt, object);
    vaddr_t clone = gc_allocate(rt, shape.size);
    scope_close(rt, scope);
    store_word(rt, clone - HEADER_BYTES, 0);
    memory_copy(rt, clone, object, shape.size - HEADER_BYTES);
    if (shape.type->pointers.count)
        mark_cards(rt, clone, shape.size - HEADER_BYTES);
    report_allocation(rt, clone, shape.type, shape.size);
    rt->stats.boxes += shape.type->is_value_type;
    if (shape.type->has_finalizer)
        gc_register_finalizer(rt, clone);
    return clone;
}

bool check_cast(runtime_t *rt, vaddr_t type_pointer, type_t *type) {
    type_cache_entry_t *entry = type_cache_entry(rt, type_pointer, type);
    if (entry->question != type || entry->type_object != type_pointer) {
        bool fits = type_is_assignable(rt, type_at(rt, type_pointer), type);
        *entry = (type_cache_entry_t){type, type_pointer, fits};
    }
    return entry->answer;
}

void load_value(runtime_t *rt, type_t *type, vaddr_t address, word_t *value) {
    storage_t storage = type_storage(rt, type);
    uint32_t size = type_size(rt, type);
    if (storage == STORAGE_STRUCT) {
        memory_read(rt, address, value, size);
    } else if (storage != STORAGE_VOID) {
        uint64_t bits = load_sized(rt, address, size);
        if (storage == STORAGE_I1 || storage == STORAGE_I2)
            bits = (uint64_t)(storage == STORAGE_I1 ? (int8_t)bits : (int16_t)bits);
        memcpy(value, &bits, (size_t)words_for(size) * WORD_BYTES);
    }
}

/* A word or a long is one access, however it is aligned. */
static inline void write_value(runtime_t *rt, vaddr_t address, const void *value, uint32_t size,
                               bool is_struct) {
    if (!is_struct && size == sizeof(uint64_t)) {
        uint64_t bits = 0;
        memcpy(&bits, value, sizeof bits);
        store_sized(rt, address, sizeof bits, bits);
    } else if (!is_struct && size == WORD_BYTES) {
        word_t bits = 0;
        memcpy(&bits, value, sizeof bits);
        store_word(rt, address, bits);
    } else {
        memory_write(rt, address, value, size);
    }
}

void store_value(runtime_t *rt, type_t *type, vaddr_t address, const word_t *value) {
    uint32_t size = type_size(rt, type);
    write_value(rt, address, value, size, type_storage(rt, type) == STORAGE_STRUCT);
    if (value_pointers(rt, type).count)
        mark_cards(rt, address, size);
}

void scope_root_value(runtime_t *rt, type_t *type, word_t *value) {
    pointer_map_t pointers = value_pointers(rt, type);
    for (uint32_t i = 0; i < pointers.count; i++)
        scope_root(rt, &value[pointers.slots[i] / WORD_BYTES]);
}

/* Leaves the value for the caller to write, so a box costs no zeroing. */
static inline vaddr_t new_box(runtime_t *rt, type_t *type) {
    prepare_type(rt, type);
    vaddr_t box = gc_allocate(rt, type->base_size);
    store_word(rt, box - HEADER_BYTES, 0);
    store_word(rt, box, type->object);
    rt->stats.boxes++;
    report_allocation(rt, box, type, type->base_size);
    if (type->pointers.count && type->base_size >= LARGE_OBJECT_BYTES)
        mark_cards(rt, box, type->base_size - HEADER_BYTES);
    return box;
}

static inline vaddr_t box_bytes(runtime_t *rt, type_t *type, const void *value) {
    vaddr_t box = new_box(rt, type);
    write_value(rt, box + BOX_DATA, value, type->layout->size,
                type->element == ELEMENT_VALUE_TYPE && !type->is_enum);
    return box;
}

vaddr_t box_value(runtime_t *rt, type_t *type, const word_t *value) {
    if (!type->is_value_type)
        return *value;
    type_t *inner = type->element == ELEMENT_VALUE_TYPE ? nullable_inner(rt, type) : NULL;
    if (!inner)
        return box_bytes(rt, type, value);
    const uint8_t *bytes = (const uint8_t *)value;
    return bytes[nullable_offset(rt, type, NULLABLE_FLAG)]
               ? box_bytes(rt, inner, bytes + nullable_offset(rt, type, NULLABLE_VALUE))
               : 0;
}

vaddr_t box_at(runtime_t *rt, type_t *type, vaddr_t address) {
    if (!type->is_value_type)
        return load_word(rt, address);
    type_t *inner = nullable_inner(rt, type);
    if (inner)
        return load_sized(rt, address + nullable_offset(rt, type, NULLABLE_FLAG), 1)
                   ? box_at(rt, inner, address + nullable_offset(rt, type, NULLABLE_VALUE))
                   : 0;
    scope_t scope = scope_open(rt);
    scope_root(rt, &address);
    vaddr_t box = new_box(rt, type);
    scope_close(rt, scope);
    memory_copy(rt, box + BOX_DATA, address, type_size(rt, type));
    return box;
}

void raise_failed_cast(runtime_t *rt, vaddr_t object, type_t *type) {
    if (!rt->library->describe_failed_cast)
        raise_default(rt, "System.InvalidCastException");
    raise_exception(rt, "System.InvalidCastException", "%s",
                    rt->library->describe_failed_cast(rt, object_type(rt, object), type));
}

vaddr_t unbox_address(runtime_t *rt, vaddr_t box, type_t *type) {
    type_t *actual = object_type(rt, box);
    if (actual != type) {
        if (underlying_type(rt, actual) != underlying_type(rt, type))
            raise_failed_cast(rt, box, type);
        *type_cache_entry(rt, actual->object, unbox_question(type)) =
            (type_cache_entry_t){unbox_question(type), actual->object, true};
    }
    return box + BOX_DATA;
}

void unbox_value(runtime_t *rt, vaddr_t box, type_t *type, word_t *value) {
    type_t *inner = nullable_inner(rt, type);
    if (inner) {
        uint8_t *bytes = memset(value, 0, (size_t)type_words(rt, type) * WORD_BYTES);
        bytes[nullable_offset(rt, type, NULLABLE_FLAG)] = box != 0;
        /* An enum and its integer stand for one another only without the Nullable. */
        if (box && object_type(rt, box) != inner)
            raise_failed_cast(rt, box, type);
        if (box)
            memory_read(rt, box + BOX_DATA, bytes + nullable_offset(rt, type, NULLABLE_VALUE),
                        type_size(rt, inner));
    } else if (type->is_value_type) {
        load_value(rt, type, unbox_address(rt, box, type), value);
    } else if (box && !is_instance(rt, box, type)) {
        raise_failed_cast(rt, box, type);
    } else {
        *value = box;
    }
}

static uint32_t type_handle_offset(runtime_t *rt) {
    if (!rt->loader->type_handle_offset)
        rt->loader->type_handle_offset = known_offset(rt, rt->library->type_handle_field);
    return rt->loader->type_handle_offset;
}

vaddr_t reflect_type(runtime_t *rt, type_t *type) {
    if (!type)
        return 0;
    if (!type->reflection_slot) {
        word_t handle = type_handle(rt, type);
        vaddr_t object = new_object(rt, known_type(rt, "System.RuntimeType"));
        store_word(rt, object + type_handle_offset(rt), handle);
        type->reflection_slot = gc_new_static(rt);
        store_reference(rt, type->reflection_slot, object);
    }
    return load_word(rt, type->reflection_slot);
}

type_t *reflected_type(runtime_t *rt, vaddr_t object) {
    vaddr_t handle = load_word(rt, object + type_handle_offset(rt));
    if (!handle)
        raise_exception(rt, "System.ArgumentException",
                        "Type must be a type provided by the runtime.");
    return type_at_handle(rt, handle);
}

word_t get_field(runtime_t *rt, vaddr_t object, const char *field) {
    field_t *known = known_field(rt, field);
    word_t value[2];
    g_assert(type_words(rt, field_type(rt, known)) == 1);
    load_value(rt, known->type, object + field_offset(rt, known), value);
    return value[0];
}

void set_field(runtime_t *rt, vaddr_t object, const char *field, word_t value) {
    field_t *known = known_field(rt, field);
    g_assert(type_words(rt, field_type(rt, known)) == 1);
    store_value(rt, known->type, object + field_offset(rt, known), (word_t[2]){value});
}

method_t *bind_virtual(runtime_t *rt, method_t *method, word_t *arguments) {
    method_t *target = dispatch_method(rt, object_type(rt, arguments[0]), method);
    if (target->owner->is_value_type)
        arguments[0] += BOX_DATA;
    return target;
}

vaddr_t non_null(runtime_t *rt, vaddr_t object, const char *parameter) {
    if (!object)
        raise_exception(rt, "System.ArgumentNullException", "%s", parameter);
    return object;
}

vaddr_t keep_in_static(runtime_t *rt, vaddr_t object) {
    vaddr_t slot = gc_new_static(rt);
    store_reference(rt, slot, object);
    return slot;
}
