/* dotnet/calls.c: delegates, MethodBase.Invoke, and the making of custom attributes. */
#include "runtime/reflection/calls.h"
#include "runtime/code/code.h"
#include "runtime/compile/delegate.h"
#include "runtime/compile/thunks.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/attributes.h"
#include "runtime/reflection/tokens.h"

static method_t *invoke_method_at(runtime_t *rt, vaddr_t table) {
    return delegate_invoke_method(rt, type_at(rt, table));
}

NATIVE(multicast_entry) {
    return method_stub(rt, multicast_thunk(rt, invoke_method_at(rt, args[0])));
}

NATIVE(invoke_entry) {
    return method_stub(rt, invoke_method_at(rt, args[0]));
}

/* The entry of an open delegate may be its method's virtual thunk. */
static method_t *delegate_method(runtime_t *rt, vaddr_t variable) {
    method_t *entry =
        method_at_entry(rt, get_field(rt, load_word(rt, variable), "System.Delegate:_methodPtr"));
    const method_list_t *methods = type_methods(rt, entry->owner);
    for (uint32_t i = 0; !entry->row && i < methods->count; i++)
        if (methods->items[i].thunk == entry)
            return &methods->items[i];
    return entry;
}

NATIVE(find_delegate_method) {
    return give(rt, args[1], method_info(rt, delegate_method(rt, args[0])));
}

NATIVE(have_one_method) {
    return delegate_method(rt, args[0]) == delegate_method(rt, args[1]);
}

NATIVE(bind_to_method) {
    enum { DELEGATE, TARGET, METHOD, FLAGS = 5 };
    enum { ONLY_OPEN = 4, ONLY_CLOSED = 8 };
    vaddr_t *target = scope_variable(rt);
    *target = load_word(rt, args[TARGET]);
    method_t *callee = method_at_handle(rt, args[METHOD]);
    delegate_fit_t fit =
        delegate_fit(rt, object_type(rt, load_word(rt, args[DELEGATE])), callee, *target);
    if (fit == DELEGATE_MISFITS || args[FLAGS] & (fit == DELEGATE_OPEN ? ONLY_CLOSED : ONLY_OPEN))
        return false;
    vaddr_t entry = method_stub(rt, method_for_target(rt, callee, target));
    bind_delegate(rt, load_word(rt, args[DELEGATE]), *target, entry);
    return true;
}

NATIVE(invoke_method) {
    enum { TARGET, ADDRESSES, SIGNATURE, CONSTRUCTS, RESULT };
    method_t *callee = method_at_handle(
        rt, get_field(rt, load_word(rt, args[SIGNATURE]), "System.Signature:_pMethod"));
    if (args[CONSTRUCTS])
        return give(rt, args[RESULT], construct_with_addresses(rt, callee, args[ADDRESSES]));
    vaddr_t *target = scope_variable(rt);
    *target = load_word(rt, args[TARGET]);
    return give(rt, args[RESULT], call_with_addresses(rt, callee, target, args[ADDRESSES]));
}

/* The core sets the named arguments too, so none is left for the library. */
NATIVE(make_attribute) {
    enum { MODULE = 1, CONSTRUCTOR = 3, START, END, NAMED_COUNT, RESULT };
    attribute_reader_t reader = {.assembly = assembly_at_handle(rt, args[MODULE]),
                                 .constructor =
                                     method_of_info(rt, load_word(rt, args[CONSTRUCTOR]))};
    vaddr_t start = load_word(rt, args[START]);
    reader.rest = image_bytes(reader.assembly, start, args[END] - start);
    store_word(rt, args[START], args[END]);
    store_word(rt, args[NAMED_COUNT], 0);
    return give(rt, args[RESULT], create_attribute(rt, &reader));
}

/* For an attribute whose constructor takes nothing, which the library calls itself. */
NATIVE(read_named) {
    enum { MODULE = 1, START, END, NAME, IS_PROPERTY, TYPE, VALUE };
    attribute_reader_t reader = {.assembly = assembly_at_handle(rt, args[MODULE])};
    vaddr_t start = load_word(rt, args[START]);
    reader.rest = image_bytes(reader.assembly, start, args[END] - start);
    named_argument_t named = read_unbound_argument(rt, &reader);
    store_word(rt, args[START], args[END] - reader.rest.size);
    store_word(rt, args[IS_PROPERTY], named.is_property);
    give(rt, args[NAME], string_from_c(rt, named.name));
    give(rt, args[TYPE], reflect_type(rt, named.type));
    return give(rt, args[VALUE], *named.value);
}

/* AttributeUsage has one number, and two named arguments that are both booleans. */
NATIVE(parse_usage) {
    enum { DATA, SIZE, TARGETS, ALLOWS_MULTIPLE, IS_INHERITED };
    uint8_t *bytes = scope_allocate(rt, args[SIZE]);
    memory_read(rt, args[DATA], bytes, args[SIZE]);
    blob_t blob = blob_from((blob_t){bytes, args[SIZE], false}, sizeof(uint16_t));
    store_word(rt, args[TARGETS], blob_u32(&blob));
    store_word(rt, args[ALLOWS_MULTIPLE], false);
    store_word(rt, args[IS_INHERITED], true);
    for (uint32_t count = blob_u16(&blob); count && !blob.overrun; count--) {
        blob_u16(&blob); /* its kind and its type */
        bool is_inherited = !g_strcmp0(read_serialized_text(rt, &blob), "Inherited");
        store_word(rt, args[is_inherited ? IS_INHERITED : ALLOWS_MULTIPLE], blob_u8(&blob));
    }
    return !blob.overrun;
}

const native_t DOTNET_CALLS[] = {
    {"CustomAttribute_CreateCustomAttributeInstance", make_attribute},
    {"CustomAttribute_CreatePropertyOrFieldData", read_named},
    {"CustomAttribute_ParseAttributeUsageAttribute", parse_usage},
    {"Delegate_BindToMethodInfo", bind_to_method},
    {"Delegate_FindMethodHandle", find_delegate_method},
    {"Delegate_InternalEqualMethodHandles", have_one_method},
    {"RuntimeMethodHandle_InvokeMethod", invoke_method},
    /* The core checks no access, and a compiler applies only an attribute that it can see. */
    {"RuntimeMethodHandle_IsCAVisibleFromDecoratedType", native_one},
    {"System.Delegate:GetInvokeMethod", invoke_entry},
    {"System.Delegate:GetMulticastInvoke", multicast_entry},
    {0},
};
