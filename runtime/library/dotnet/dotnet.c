#include "runtime/library/dotnet/dotnet.h"

#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"

// clang-format off
#define TABLES(X) \
    X(DOTNET_ARRAYS) \
    X(DOTNET_ASSEMBLIES) \
    X(DOTNET_CALLS) \
    X(DOTNET_COLLATION) \
    X(DOTNET_DYNAMIC_METHODS) \
    X(DOTNET_EXCEPTIONS) \
    X(DOTNET_FILES) \
    X(DOTNET_GC) \
    X(DOTNET_HASHES) \
    X(DOTNET_MEMBERS) \
    X(DOTNET_METADATA) \
    X(DOTNET_NUMBERS) \
    X(DOTNET_OBJECTS) \
    X(DOTNET_SYSTEM) \
    X(DOTNET_THREADS) \
    X(DOTNET_TYPES) \
    X(DOTNET_WAITS) \
    X(DOTNET_WIDTHS) \
    /* one a line, in order */
// clang-format on

#define DECLARE(name) extern const native_t name[];
TABLES(DECLARE)
#define LIST(name) name,
static const native_t *const NATIVE_TABLES[] = {MATH_NATIVES, TABLES(LIST) NULL};

static native_fn *listed_native(const runtime_t *rt, const char *key) {
    const native_t *native = g_hash_table_lookup(rt->natives, key);
    return native ? native->function : NULL;
}

/* A generated stub has a number in its own name, which changes from one build to the next. */
static const char *imported_name(const method_t *method) {
    const metadata_t *metadata = type_metadata(method->owner);
    uint32_t row =
        metadata_find_one(metadata, IMPL_MAP_MEMBER, token_make(TABLE_METHOD, method->row));
    return metadata_string(metadata, IMPL_MAP_NAME, row);
}

NATIVE(missing_import) {
    runtime_stop(rt, RUNTIME_FAILED, "the native function %s, which %s imports, is not implemented",
                 imported_name(method), type_name(rt, method->owner));
}

static native_fn *unlisted_native(runtime_t *rt, method_t *method) {
    if (!method->owner->assembly->in_library)
        return NULL;
    if (method->flags & METHOD_PINVOKE) {
        native_fn *native = listed_native(rt, imported_name(method));
        return native ? native : missing_import;
    }
    const char *key = method_key(rt, method);
    g_autofree char *name = g_strndup(key, strcspn(key, "("));
    return listed_native(rt, name);
}

static bool is_unsafe_accessor(const method_t *method) {
    const metadata_t *metadata = type_metadata(method->owner);
    return method_is_static(method) && !metadata_value(metadata, METHOD_RVA, method->row) &&
           metadata_find_attribute(metadata, token_make(TABLE_METHOD, method->row),
                                   "System.Runtime.CompilerServices", "UnsafeAccessorAttribute");
}

NATIVE(missing_accessor) {
    runtime_stop(rt, RUNTIME_FAILED, "%s is an UnsafeAccessor, which is not implemented",
                 method_key(rt, method));
}

static const binding_t *bind_by_rule(runtime_t *rt, method_t *method, const char *key) {
    static const binding_t ACCESSOR = {.native = missing_accessor, .replaces_body = true};
    /* The scope that this one returns is not needed, as dynamic.c always allows dynamic code. */
    static const binding_t NO_SCOPE = {.native = native_zero, .replaces_body = true};
    if (is_unsafe_accessor(method))
        return strstr(method->name, "ForceAllowDynamicCode") ? &NO_SCOPE : &ACCESSOR;
    if (method->owner->assembly != rt->loader->core || listed_native(rt, key))
        return NULL;
    const char *overloads =
        runtime_keep(rt, g_strdup_printf("%.*s(...)", (int)strcspn(key, "("), key));
    native_fn *native = listed_native(rt, overloads);
    if (native) {
        binding_t *binding = RUNTIME_NEW(rt, binding_t, 1);
        *binding = (binding_t){.native = native, .replaces_body = true};
        return binding;
    }
    const binding_t *binding = g_hash_table_lookup(rt->intrinsics, overloads);
    if (!binding)
        binding = hardware_binding(method, key);
    return binding ? binding : width_binding(rt, method);
}

static void create(runtime_t *rt) {
    rt->library_state = RUNTIME_NEW(rt, dotnet_state_t, 1);
    dotnet_state(rt)->hashes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_checksum_free);
}

static void destroy(runtime_t *rt) {
    g_hash_table_unref(dotnet_state(rt)->hashes);
}

static void raise_exit_event(runtime_t *rt) {
    run_abortable(rt, known_method(rt, "System.AppContext:OnProcessExit()"), NULL, NULL);
}

const library_t DOTNET_LIBRARY = {
    .create = create,
    .destroy = destroy,

    .guest_folder = "/usr/lib/dotnet/shared/Microsoft.NETCore.App/10.0",
    .find_folder = dotnet_library_find,
    .load_core = load_core_library,
    .load_named = load_framework_assembly,
    .start = configure_library,

    .natives = NATIVE_TABLES,
    .intrinsics = DOTNET_INTRINSICS,
    .unlisted_native = unlisted_native,
    .bind_by_rule = bind_by_rule,
    .correct_il = correct_pointer_size,
    .lower_token = lower_handle_object,
    .saturates = true,

    .type_objects = {.base_offset = METHOD_TABLE_PARENT,
                     .slots_offset = METHOD_TABLE_BYTES,
                     .handle_tag = TYPE_DESC_TAG,
                     .describe = describe_method_table},
    .type_handle_field = "System.RuntimeType:m_handle",
    .span_pointer_field = "_reference",
    .delegate_fields = {.entry = "System.Delegate:_methodPtr",
                        .receiver = "System.Delegate:_target",
                        .target = "System.Delegate:_target",
                        .list = "System.MulticastDelegate:_invocationList",
                        .count = "System.MulticastDelegate:_invocationCount"},
    .typed_reference_fields = {.value = "System.TypedReference:_value",
                               .type = "System.TypedReference:_type",
                               .handle_factory = "System.RuntimeTypeHandle:FromIntPtr(intptr)"},
    .retyped_field = retyped_dotnet_field,
    .is_ephemeron = is_dependent_pair,
    .vector_implementation = vector_helper,

    .change_thread_state = change_dotnet_thread_state,

    .raise_unhandled_event = run_unhandled_handlers,
    .raise_exit_event = raise_exit_event,

    .null_reference_message = "Object reference not set to an instance of an object.",
    .describe_failed_cast = describe_failed_cast,
    .unhandled_headings = {"Unhandled exception. ", "Unhandled exception. "},
    .lack_note = "",

    .pointer_constructor = "System.Reflection.Pointer:.ctor(void*,System.RuntimeType)",
    .ask_for_type = ask_type_handlers,
    .ask_for_assembly = ask_assembly_handlers,
    .announce_assembly = tell_assembly_handlers,
};
