/* dotnet/metadata_import.c: the metadata, as the library's reflection reads it. The first argument
 * is the assembly's handle, the second a token, and the result an HRESULT. */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/tokens.h"

#define ASSEMBLY assembly_at_handle(rt, args[0])
#define METADATA (&ASSEMBLY->image.metadata)

static uint32_t value_of(runtime_t *rt, const word_t *args, column_t column) {
    return metadata_value(METADATA, column, token_row(args[1]));
}

static uint64_t give_value(runtime_t *rt, const word_t *args, unsigned place, column_t column) {
    store_word(rt, args[place], value_of(rt, args, column));
    return 0;
}

static uint64_t give_text(runtime_t *rt, const word_t *args, unsigned place, column_t column) {
    store_word(rt, args[place],
               guest_text(rt, metadata_string(METADATA, column, token_row(args[1]))));
    return 0;
}

/* As a ConstArray. */
static uint64_t give_blob(runtime_t *rt, const word_t *args, unsigned place, column_t column,
                          uint32_t row) {
    blob_t bytes = metadata_blob(METADATA, column, row);
    bool exists = row && !bytes.overrun;
    store_word(rt, args[place], exists ? bytes.size : 0);
    store_word(rt, args[place] + WORD_BYTES, exists ? image_address(ASSEMBLY, bytes) : 0);
    return 0;
}

NATIVE(open_scope) {
    return get_field(rt, args[0], "System.Reflection.RuntimeModule:m_pData");
}

NATIVE(is_valid) {
    return token_table(args[1]) < TABLE_COUNT && metadata_has(METADATA, args[1]);
}

NATIVE(name) {
    switch (token_table(args[1])) {
    case TABLE_TYPE_DEF: return give_text(rt, args, 2, TYPE_DEF_NAME);
    case TABLE_FIELD: return give_text(rt, args, 2, FIELD_NAME);
    case TABLE_METHOD: return give_text(rt, args, 2, METHOD_NAME);
    case TABLE_PARAM: return give_text(rt, args, 2, PARAM_NAME);
    case TABLE_EVENT: return give_text(rt, args, 2, EVENT_NAME);
    case TABLE_PROPERTY: return give_text(rt, args, 2, PROPERTY_NAME);
    case TABLE_MODULE: return give_text(rt, args, 2, MODULE_NAME);
    default: raise_invalid_handle(rt);
    }
}

NATIVE(type_space) {
    return give_text(rt, args, 2, TYPE_DEF_NAMESPACE);
}

NATIVE(field_flags) {
    return give_value(rt, args, 2, FIELD_FLAGS);
}

NATIVE(generic_flags) {
    return give_value(rt, args, 2, GENERIC_PARAM_FLAGS);
}

NATIVE(method_bytes) {
    return give_blob(rt, args, 2, METHOD_SIGNATURE, token_row(args[1]));
}

NATIVE(field_bytes) {
    return give_blob(rt, args, 2, FIELD_SIGNATURE, token_row(args[1]));
}

NATIVE(reference_bytes) {
    return give_blob(rt, args, 2, MEMBER_REF_SIGNATURE, token_row(args[1]));
}

NATIVE(marshalling) {
    return give_blob(rt, args, 2, FIELD_MARSHAL_TYPE,
                     metadata_find_one(METADATA, FIELD_MARSHAL_PARENT, args[1]));
}

NATIVE(event) {
    give_text(rt, args, 2, EVENT_NAME);
    return give_value(rt, args, 3, EVENT_FLAGS);
}

NATIVE(property) {
    give_text(rt, args, 2, PROPERTY_NAME);
    give_value(rt, args, 3, PROPERTY_FLAGS);
    return give_blob(rt, args, 4, PROPERTY_SIGNATURE, token_row(args[1]));
}

NATIVE(parameter) {
    give_value(rt, args, 2, PARAM_SEQUENCE);
    return give_value(rt, args, 3, PARAM_FLAGS);
}

NATIVE(attribute) {
    give_value(rt, args, 2, ATTRIBUTE_CONSTRUCTOR);
    return give_blob(rt, args, 3, ATTRIBUTE_VALUE, token_row(args[1]));
}

NATIVE(class_layout) {
    uint32_t row = metadata_find_one(METADATA, CLASS_LAYOUT_PARENT, token_row(args[1]));
    store_word(rt, args[2], metadata_value(METADATA, CLASS_LAYOUT_PACKING, row));
    store_word(rt, args[3], metadata_value(METADATA, CLASS_LAYOUT_SIZE, row));
    return 0;
}

NATIVE(explicit_offset) {
    uint32_t row = metadata_find_one(METADATA, FIELD_LAYOUT_FIELD, token_row(args[2]));
    store_word(rt, args[3], metadata_value(METADATA, FIELD_LAYOUT_OFFSET, row));
    store_sized(rt, args[4], 1, row != 0);
    return 0;
}

NATIVE(constant) {
    enum { NUMBER = 2, CHARACTERS, LENGTH, ELEMENT };
    uint32_t row = metadata_find_one(METADATA, CONSTANT_PARENT, args[1]);
    uint8_t element = row ? (uint8_t)metadata_value(METADATA, CONSTANT_TYPE, row) : ELEMENT_VOID;
    blob_t bytes = metadata_blob(METADATA, CONSTANT_VALUE, row);
    bool is_string = element == ELEMENT_STRING && !bytes.overrun;
    store_word(rt, args[CHARACTERS], is_string && bytes.size ? image_address(ASSEMBLY, bytes) : 0);
    store_word(rt, args[LENGTH], is_string ? bytes.size / 2 : bytes.size);
    store_word(rt, args[ELEMENT], element);
    store_sized(rt, args[NUMBER], sizeof(uint64_t),
                is_string ? 0 : blob_number(&bytes, MIN(bytes.size, sizeof(uint64_t))));
    return 0;
}

static token_t mapped_owner(const metadata_t *metadata, column_t owner, column_t list,
                            uint32_t row) {
    return token_make(TABLE_TYPE_DEF,
                      metadata_value(metadata, owner, metadata_list_owner(metadata, list, row)));
}

static token_t parent_of(runtime_t *rt, const word_t *args) {
    const metadata_t *metadata = METADATA;
    uint32_t row = token_row(args[1]);
    switch (token_table(args[1])) {
    case TABLE_TYPE_DEF:
        row = metadata_find_one(metadata, NESTED_CLASS_NESTED, row);
        return token_make(TABLE_TYPE_DEF, metadata_value(metadata, NESTED_CLASS_ENCLOSING, row));
    case TABLE_FIELD:
        return token_make(TABLE_TYPE_DEF, metadata_list_owner(metadata, TYPE_DEF_FIELDS, row));
    case TABLE_METHOD:
        return token_make(TABLE_TYPE_DEF, metadata_list_owner(metadata, TYPE_DEF_METHODS, row));
    case TABLE_PARAM:
        return token_make(TABLE_METHOD, metadata_list_owner(metadata, METHOD_PARAMS, row));
    case TABLE_EVENT: return mapped_owner(metadata, EVENT_MAP_PARENT, EVENT_MAP_EVENTS, row);
    case TABLE_PROPERTY:
        return mapped_owner(metadata, PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES, row);
    case TABLE_MEMBER_REF: return value_of(rt, args, MEMBER_REF_CLASS);
    case TABLE_METHOD_SPEC: return value_of(rt, args, METHOD_SPEC_METHOD);
    case TABLE_GENERIC_PARAM: return value_of(rt, args, GENERIC_PARAM_OWNER);
    default: raise_invalid_handle(rt);
    }
}

NATIVE(parent) {
    store_word(rt, args[2], parent_of(rt, args));
    return 0;
}

/* A type's properties or events. Their map need not be sorted. */
static rows_t mapped_rows(const metadata_t *metadata, column_t owner, column_t list, token_t type) {
    for (uint32_t row = 1; row <= metadata_rows(metadata, owner / COLUMNS_PER_TABLE); row++)
        if (token_row(metadata_value(metadata, owner, row)) == token_row(type))
            return metadata_list(metadata, list, row);
    return (rows_t){0, 0};
}

static rows_t owned_rows(runtime_t *rt, const metadata_t *metadata, table_t table, token_t owner) {
    switch (table) {
    case TABLE_FIELD: return metadata_list(metadata, TYPE_DEF_FIELDS, token_row(owner));
    case TABLE_METHOD: return metadata_list(metadata, TYPE_DEF_METHODS, token_row(owner));
    case TABLE_PARAM: return metadata_list(metadata, METHOD_PARAMS, token_row(owner));
    case TABLE_CUSTOM_ATTRIBUTE: return metadata_find(metadata, ATTRIBUTE_PARENT, owner);
    case TABLE_GENERIC_PARAM: return metadata_find(metadata, GENERIC_PARAM_OWNER, owner);
    case TABLE_EVENT: return mapped_rows(metadata, EVENT_MAP_PARENT, EVENT_MAP_EVENTS, owner);
    case TABLE_PROPERTY:
        return mapped_rows(metadata, PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES, owner);
    default: raise_invalid_handle(rt);
    }
}

static void add_word(GArray *words, word_t word) {
    g_array_append_val(words, word);
}

/* The methods of a property or an event are listed each with its role. */
static GArray *list_tokens(runtime_t *rt, const metadata_t *metadata, table_t table,
                           token_t owner) {
    GArray *words = scope_array(rt, sizeof(word_t));
    if (table == TABLE_TYPE_DEF) {
        for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_NESTED_CLASS); row++)
            if (token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, row)) ==
                token_row(owner))
                add_word(words,
                         token_make(table, metadata_value(metadata, NESTED_CLASS_NESTED, row)));
    } else if (table == TABLE_METHOD && token_table(owner) != TABLE_TYPE_DEF) {
        rows_t rows = metadata_find(metadata, SEMANTICS_ASSOCIATION, owner);
        for (uint32_t row = rows.first; row < rows.end; row++) {
            add_word(words, token_make(table, metadata_value(metadata, SEMANTICS_METHOD, row)));
            add_word(words, metadata_value(metadata, SEMANTICS_KIND, row));
        }
    } else {
        rows_t rows = owned_rows(rt, metadata, table, owner);
        for (uint32_t row = rows.first; row < rows.end; row++)
            add_word(words, token_make(table, row));
    }
    return words;
}

NATIVE(enumerate) {
    enum { TABLE = 1, OWNER, LENGTH, FEW, MANY };
    const GArray *words = list_tokens(rt, METADATA, token_table(args[TABLE]), args[OWNER]);
    vaddr_t to = args[FEW];
    if (words->len > load_word(rt, args[LENGTH])) {
        vaddr_t array = new_vector_of(rt, builtin_type(rt, ELEMENT_I4), (int32_t)words->len);
        give(rt, args[MANY], array);
        to = vector_word(array, 0);
    }
    if (words->len)
        memory_write(rt, to, words->data, words->len * WORD_BYTES);
    store_word(rt, args[LENGTH], words->len);
    return 0;
}

#define IMPORT "System.Reflection.MetadataImport:"

const native_t DOTNET_METADATA[] = {
    {"MetadataImport_Enum", enumerate},
    {IMPORT "GetClassLayout", class_layout},
    {IMPORT "GetCustomAttributeProps", attribute},
    {IMPORT "GetDefaultValue", constant},
    {IMPORT "GetEventProps", event},
    {IMPORT "GetFieldDefProps", field_flags},
    {IMPORT "GetFieldMarshal", marshalling},
    {IMPORT "GetFieldOffset", explicit_offset},
    {IMPORT "GetGenericParamProps", generic_flags},
    {IMPORT "GetMemberRefProps", reference_bytes},
    {IMPORT "GetMetadataImport", open_scope},
    {IMPORT "GetName", name},
    {IMPORT "GetNamespace", type_space},
    {IMPORT "GetParamDefProps", parameter},
    {IMPORT "GetParentToken", parent},
    {IMPORT "GetPropertyProps", property},
    {IMPORT "GetSigOfFieldDef", field_bytes},
    {IMPORT "GetSigOfMethodDef", method_bytes},
    {IMPORT "IsValidToken", is_valid},
    {0},
};
