/* reflection/attributes.c: custom attributes, as instances and as CustomAttributeData. The library
 * adds inherited attributes and pseudo-attributes. */
#include "runtime/execute/invoke.h"
#include "runtime/reflection/attribute_values.h"
#include "runtime/types/shim.h"

static attribute_reader_t open_attribute(runtime_t *rt, assembly_t *assembly, uint32_t row) {
    const metadata_t *metadata = &assembly->image.metadata;
    token_t token = metadata_value(metadata, ATTRIBUTE_CONSTRUCTOR, row);
    attribute_reader_t reader = {
        .assembly = assembly,
        .constructor = resolve_member(rt, assembly, token, (generic_context_t){0}).method,
        .rest = metadata_blob(metadata, ATTRIBUTE_VALUE, row)};
    if (!reader.constructor || !method_is_constructor(reader.constructor) || reader.rest.overrun)
        raise_bad_image(rt, assembly, "a malformed custom attribute");
    return reader;
}

/* A current .NET has attributes that the library lacks. They must not hide the others. */
static bool is_newer_than_library(runtime_t *rt, const metadata_t *metadata, uint32_t row) {
    token_t constructor = metadata_value(metadata, ATTRIBUTE_CONSTRUCTOR, row);
    token_t type = metadata_value(metadata, MEMBER_REF_CLASS, token_row(constructor));
    token_t scope = metadata_value(metadata, TYPE_REF_SCOPE, token_row(type));
    return token_table(constructor) == TABLE_MEMBER_REF && token_table(type) == TABLE_TYPE_REF &&
           token_table(scope) == TABLE_ASSEMBLY_REF && shim_covers(metadata, token_row(scope)) &&
           !shim_find_type(rt, metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope)),
                           metadata_string(metadata, TYPE_REF_NAMESPACE, token_row(type)),
                           metadata_string(metadata, TYPE_REF_NAME, token_row(type)));
}

typedef struct {
    uint32_t count;
    attribute_reader_t items[];
} attribute_list_t;

/* Kept, because formatting an enum asks for FlagsAttribute every time. */
static const attribute_list_t *all_attributes(runtime_t *rt, vaddr_t object) {
    provider_t provider = provider_of(rt, object);
    const metadata_t *metadata = &provider.assembly->image.metadata;
    memo_answer_t *known = runtime_memo(rt, metadata, GUINT_TO_POINTER(provider.token));
    if (!known->pointer) {
        rows_t rows = metadata_find(metadata, ATTRIBUTE_PARENT, provider.token);
        attribute_list_t *list =
            runtime_allocate(rt, sizeof *list + (rows.end - rows.first) * sizeof *list->items);
        for (uint32_t row = rows.first; row < rows.end; row++)
            if (!is_newer_than_library(rt, metadata, row))
                list->items[list->count++] = open_attribute(rt, provider.assembly, row);
        known->pointer = list;
    }
    return known->pointer;
}

/* A null type stands for any. */
static bool is_wanted(runtime_t *rt, const attribute_reader_t *reader, vaddr_t type) {
    return !type || type_is_assignable(rt, reader->constructor->owner, reflected_type(rt, type));
}

/* A fresh reader for each, in an array that the open scope owns. */
static GArray *attributes_of(runtime_t *rt, vaddr_t object, vaddr_t type) {
    const attribute_list_t *all = all_attributes(rt, object);
    GArray *found = scope_array(rt, sizeof(attribute_reader_t));
    for (uint32_t i = 0; i < all->count; i++)
        if (is_wanted(rt, &all->items[i], type))
            g_array_append_val(found, all->items[i]);
    return found;
}

NATIVE(is_defined) {
    const attribute_list_t *all = all_attributes(rt, args[0]);
    for (uint32_t i = 0; i < all->count; i++)
        if (is_wanted(rt, &all->items[i], args[1]))
            return true;
    return false;
}

static vaddr_t create_attribute(runtime_t *rt, attribute_reader_t *reader) {
    vaddr_t *attribute = scope_variable(rt);
    *attribute = construct_with_objects(rt, reader->constructor, read_fixed_arguments(rt, reader));
    for (uint32_t count = read_named_count(reader); count > 0; count--) {
        named_argument_t named = read_named_argument(rt, reader);
        if (named.field) {
            set_field_value(rt, named.field, attribute, named.value);
        } else {
            const vaddr_t *values = new_rooted_array(rt, "System.Object", 1);
            set_element(rt, values, 0, *named.value);
            call_with_objects(rt, named.property->accessors[ACCESSOR_SET], attribute, values);
        }
    }
    return *attribute;
}

NATIVE(get_instances) {
    GArray *found = attributes_of(rt, args[0], args[1]);
    const vaddr_t *array = new_rooted_array(rt, "System.Attribute", found->len);
    for (guint i = 0; i < found->len; i++)
        set_element(rt, array, i,
                    create_attribute(rt, &g_array_index(found, attribute_reader_t, i)));
    return *array;
}

#define DATA "System.Reflection.CustomAttributeData"

NATIVE(get_data) {
    GArray *found = attributes_of(rt, args[0], 0);
    const vaddr_t *array = new_rooted_array(rt, DATA, found->len);
    vaddr_t *constructor = scope_variable(rt);
    for (guint i = 0; i < found->len; i++) {
        const attribute_reader_t *reader = &g_array_index(found, attribute_reader_t, i);
        *constructor = reflect_method(rt, reader->constructor, NULL);
        vaddr_t assembly = reflect_assembly(rt, reader->assembly);
        word_t arguments[] = {*constructor, assembly, image_address(reader->assembly, reader->rest),
                              reader->rest.size};
        set_element(rt, array, i,
                    construct(rt,
                              DATA ":.ctor(System.Reflection.ConstructorInfo,"
                                   "System.Reflection.Assembly,intptr,uint)",
                              arguments));
    }
    return *array;
}

/* A boxed struct, from its constructor of two objects, of which the second is rooted. */
static vaddr_t construct_pair(runtime_t *rt, const char *constructor, vaddr_t first,
                              const vaddr_t *second) {
    vaddr_t *kept = scope_variable(rt);
    *kept = first;
    const vaddr_t *pair = new_rooted_array(rt, "System.Object", 2);
    set_element(rt, pair, 0, *kept);
    set_element(rt, pair, 1, *second);
    return construct_with_objects(rt, known_method(rt, constructor), pair);
}

static void wrap_as_typed(runtime_t *rt, type_t *type, vaddr_t *value) {
    *value = construct_pair(
        rt, "System.Reflection.CustomAttributeTypedArgument:.ctor(System.Type,object)",
        reflect_type(rt, type), value);
}

static vaddr_t read_named_data(runtime_t *rt, attribute_reader_t *reader) {
    named_argument_t named = read_named_argument(rt, reader);
    wrap_as_typed(rt, named.type, named.value);
    return construct_pair(
        rt,
        "System.Reflection.CustomAttributeNamedArgument:.ctor(System.Reflection.MemberInfo,object)",
        named.field ? reflect_field(rt, named.field, NULL)
                    : reflect_association(rt, named.property, NULL),
        named.value);
}

NATIVE(resolve_arguments) {
    enum { CONSTRUCTOR, ASSEMBLY, ADDRESS, SIZE, FIXED, NAMED };
    assembly_t *assembly = reflected_assembly(rt, args[ASSEMBLY]);
    attribute_reader_t reader = {
        .assembly = assembly,
        .constructor = reflected_method(rt, args[CONSTRUCTOR]),
        .rest = blob_slice(assembly->image.file, args[ADDRESS] - assembly->base, args[SIZE])};
    const type_list_t *types = method_signature(rt, reader.constructor)->parameters;
    const vaddr_t *fixed = read_fixed_arguments(rt, &reader);
    vaddr_t *value = scope_variable(rt);
    for (uint32_t i = 0; i < types->count; i++) {
        *value = load_word(rt, vector_word(*fixed, i));
        bool is_boxed = *value && types->items[i]->element == ELEMENT_OBJECT;
        wrap_as_typed(rt, is_boxed ? object_type(rt, *value) : types->items[i], value);
        set_element(rt, fixed, i, *value);
    }
    uint32_t count = read_named_count(&reader);
    const vaddr_t *named = new_rooted_array(rt, "System.Object", count);
    for (uint32_t i = 0; i < count; i++)
        set_element(rt, named, i, read_named_data(rt, &reader));
    set_out(rt, &args[FIXED], *fixed);
    set_out(rt, &args[NAMED], *named);
    return 0;
}

#define PROVIDER "(System.Reflection.ICustomAttributeProvider"

const native_t ATTRIBUTE_NATIVES[] = {
    {"System.MonoCustomAttrs:GetCustomAttributesDataInternal" PROVIDER ")", get_data},
    {"System.MonoCustomAttrs:GetCustomAttributesInternal" PROVIDER ",System.Type,bool)",
     get_instances},
    {"System.MonoCustomAttrs:IsDefinedInternal" PROVIDER ",System.Type)", is_defined},
    {DATA ":ResolveArgumentsInternal(System.Reflection.ConstructorInfo,System.Reflection.Assembly,"
          "intptr,uint,object[]&,object[]&)",
     resolve_arguments},
    {0},
};
