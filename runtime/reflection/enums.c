#include "runtime/reflection/enums.h"

#include "runtime/base/scope.h"
#include "runtime/objects/text.h"
#include "runtime/types/loader.h"

bool is_signed_integer(element_t element) {
    return element == ELEMENT_I1 || element == ELEMENT_I2 || element == ELEMENT_I4 ||
           element == ELEMENT_I8;
}

uint64_t enum_value_at(runtime_t *rt, type_t *type, vaddr_t address) {
    type = underlying_type(rt, type);
    uint32_t unused = 64 - 8 * type_size(rt, type);
    uint64_t bits = load_sized(rt, address, type_size(rt, type));
    return is_signed_integer(type->element) ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                            : bits;
}

type_t *checked_enum(runtime_t *rt, type_t *type) {
    if (!type->is_enum)
        raise_exception(rt, "System.ArgumentException", "Type provided must be an Enum.");
    return type;
}

uint64_t boxed_enum_value(runtime_t *rt, vaddr_t box) {
    return enum_value_at(rt, checked_enum(rt, object_type(rt, box)), box + BOX_DATA);
}

enum_members_t enum_members(runtime_t *rt, type_t *type) {
    const metadata_t *metadata = type_metadata(type);
    const field_list_t *fields = type_fields(rt, type);
    GArray *values = scope_array(rt, sizeof(uint64_t));
    const char **names = scope_allocate(rt, (fields->count + 1UL) * sizeof *names);
    bool sorted = true;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        uint32_t row =
            metadata_find_one(metadata, CONSTANT_PARENT, token_make(TABLE_FIELD, field->row));
        blob_t bytes = metadata_blob(metadata, CONSTANT_VALUE, row);
        if (!row || bytes.overrun)
            continue;
        uint64_t value = enum_value_at(rt, type, image_address(type->assembly, bytes));
        sorted &= !values->len || g_array_index(values, uint64_t, values->len - 1) <= value;
        names[values->len] = field->name;
        g_array_append_val(values, value);
    }
    return (enum_members_t){values, names, sorted};
}
