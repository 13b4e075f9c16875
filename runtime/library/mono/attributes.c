/* mono/attributes.c: custom attributes, as instances and as CustomAttributeData. */
#include "runtime/reflection/attributes.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/calls.h"

NATIVE(is_defined) {
    return has_attribute(rt, provider_of(rt, args[0]), args[1]);
}

NATIVE(get_instances) {
    GArray *found = attributes_of(rt, provider_of(rt, args[0]), args[1]);
    const vaddr_t *array = new_rooted_array(rt, "System.Attribute", found->len);
    for (guint i = 0; i < found->len; i++)
        set_element(rt, array, i,
                    create_attribute(rt, &g_array_index(found, attribute_reader_t, i)));
    return *array;
}

#define DATA "System.Reflection.CustomAttributeData"

NATIVE(get_data) {
    GArray *found = attributes_of(rt, provider_of(rt, args[0]), 0);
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
