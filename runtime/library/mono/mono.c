#include "runtime/library/mono/mono.h"

#include "runtime/files/sandbox.h"
#include "runtime/library/mono/reflection.h"

// clang-format off
#define TABLES(X) \
    X(ARRAY_NATIVES) \
    X(ASSEMBLY_LOADING_NATIVES) \
    X(ASSEMBLY_NAME_NATIVES) \
    X(ASSEMBLY_NATIVES) \
    X(ASYNC_CALL_NATIVES) \
    X(ATTRIBUTE_NATIVES) \
    X(CONSOLE_NATIVES) \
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
    X(MATH_NATIVES) \
    X(MEMBER_LIST_NATIVES) \
    X(MEMORY_NATIVES) \
    X(METHOD_BODY_NATIVES) \
    X(METHOD_NATIVES) \
    X(MODULE_NATIVES) \
    X(MONITOR_NATIVES) \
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
static const native_t *const NATIVE_TABLES[] = {TABLES(LIST) NULL};

const library_t MONO_LIBRARY = {
    .guest_folder = GUEST_LIBRARY_FOLDER,

    .natives = NATIVE_TABLES,

    .pointer_constructor = "System.Reflection.Pointer:.ctor(void*,System.Type)",
    .ask_for_type = ask_for_type,
    .ask_for_assembly = ask_for_assembly,
    .announce_assembly = announce_assembly,
};
