#include "runtime/library/mono/mono.h"

#include "runtime/compile/binding.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/library/mono/installation.h"
#include "runtime/library/mono/shim.h"
#include "runtime/natives/native.h"

// clang-format off
#define TABLES(X) \
    X(ARRAY_NATIVES) \
    X(ASSEMBLY_LOADING_NATIVES) \
    X(ASSEMBLY_NAME_NATIVES) \
    X(ASSEMBLY_NATIVES) \
    X(ASYNC_CALL_NATIVES) \
    X(ATTRIBUTE_NATIVES) \
    X(CULTURE_NATIVES) \
    X(DOMAIN_NATIVES) \
    X(DYNAMIC_METHOD_NATIVES) \
    X(ENTRY_NATIVES) \
    X(ENUM_NATIVES) \
    X(ENVIRONMENT_NATIVES) \
    X(FIELD_NATIVES) \
    X(GC_NATIVES) \
    X(INTERLOCKED_NATIVES) \
    X(ISOLATION_NATIVES) \
    X(MARSHAL_NATIVES) \
    X(MEMBER_LIST_NATIVES) \
    X(MEMORY_NATIVES) \
    X(METHOD_BODY_NATIVES) \
    X(METHOD_NATIVES) \
    X(MODULE_NATIVES) \
    X(MONITOR_NATIVES) \
    X(NUMBER_NATIVES) \
    X(OBJECT_NATIVES) \
    X(PARAMETER_NATIVES) \
    X(PROPERTY_NATIVES) \
    X(REFLECTIVE_CALL_NATIVES) \
    X(SHIM_NATIVES) \
    X(STACK_TRACE_NATIVES) \
    X(STREAM_NATIVES) \
    X(THREAD_NATIVES) \
    X(THREAD_POOL_NATIVES) \
    X(TYPED_REFERENCE_NATIVES) \
    X(TYPE_LOOKUP_NATIVES) \
    X(TYPE_NATIVES) \
    X(WAIT_HANDLE_NATIVES) \
    /* one a line, in order */
// clang-format on

#define DECLARE(name) extern const native_t name[];
TABLES(DECLARE)

#define LIST(name) name,
static const native_t *const NATIVE_TABLES[] = {MATH_NATIVES, TABLES(LIST) NULL};

static const intrinsic_t OWN_INTRINSICS[] = {
    {"System.Array:GetRawSzArrayData()", REPLACES(lower_address_of_elements)},
    {"System.Array:UnsafeMov(!!0)", REPLACES(lower_move_unchecked)},
    {"System.ByReference`1:.ctor(T&)", REPLACES(lower_store_first_word)},
    {"System.ByReference`1:get_Value()", REPLACES(lower_load_first_word)},
    {0},
};

static native_fn *unlisted_native(runtime_t *rt, method_t *method) {
    native_fn *native = async_call_native(rt, method);
    return native ? native : refusing_native(method);
}

static void create(runtime_t *rt) {
    rt->library_state = RUNTIME_NEW(rt, mono_state_t, 1);
    mono_state(rt)->domain_data = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void destroy(runtime_t *rt) {
    g_hash_table_unref(mono_state(rt)->domain_data);
}

const library_t MONO_LIBRARY = {
    .create = create,
    .destroy = destroy,

    .guest_folder = GUEST_LIBRARY_FOLDER,
    .find_folder = library_find,
    .load_core = load_mscorlib,
    .load_named = load_by_simple_name,
    .shim = &SHIM,

    .natives = NATIVE_TABLES,
    .intrinsics = OWN_INTRINSICS,
    .unlisted_native = unlisted_native,

    .type_objects = {.base_offset = 0, .slots_offset = 12},
    .type_handle_field = "System.Type:_impl",
    .span_pointer_field = "_pointer",
    .delegate_fields = {.entry = "System.Delegate:method_ptr",
                        .receiver = "System.Delegate:invoke_impl",
                        .target = "System.Delegate:m_target",
                        .method = "System.Delegate:method",
                        .list = "System.MulticastDelegate:delegates"},
    .typed_reference_fields = {.value = "System.TypedReference:Value",
                               .type = "System.TypedReference:type",
                               .type_copy = "System.TypedReference:Type"},
    .wraps_pointer = is_by_reference,
    .retyped_field = retyped_field,
    .is_ephemeron = is_ephemeron,
    .vector_implementation = vector_implementation,

    .change_thread_state = change_thread_state,
    .abort_exception = abort_exception,
    .start_pool_worker = start_pool_worker,
    .pool_callback = "System.Threading._ThreadPoolWaitCallback:PerformWaitCallback()",

    .raise_unhandled_event = raise_unhandled_event,
    .raise_exit_event = raise_exit_event,
    .finalizes_at_exit = true,

    .null_reference_message = "Object reference not set to an instance of an object",
    .unhandled_headings = {"Unhandled Exception:\n", "[ERROR] FATAL UNHANDLED EXCEPTION: "},
    .lack_note = " Tenpin runs programs on Mono's class library, which does not have it.",

    .pointer_constructor = "System.Reflection.Pointer:.ctor(void*,System.Type)",
    .ask_for_type = ask_for_type,
    .ask_for_assembly = ask_for_assembly,
    .announce_assembly = announce_assembly,
};
