/* dotnet/gc.c: System.GC, GCHandle and DependentHandle. */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/natives/common.h"
#include "runtime/threads/finalizer.h"
#include "runtime/threads/thread.h"

NATIVE(generation) {
    return gc_generation_of(rt, args[0]);
}

NATIVE(bytes_in_use) {
    return gc_bytes_in_use(rt);
}

NATIVE(allocated_by_all) {
    return rt->stats.allocated_bytes;
}

NATIVE(remove_pressure) {
    gc_add_pressure(rt, -long_argument(args));
    return 0;
}

NATIVE(register_finalizer) {
    gc_reregister_finalizer(rt, load_word(rt, args[0]));
    return 0;
}

/* An array that must never move has a pinning handle for good. */
NATIVE(allocate_array) {
    enum { TYPE, LENGTH, FLAGS, RESULT, PINNED = 64 };
    vaddr_t array = new_vector(rt, type_at(rt, args[TYPE]), (int32_t)args[LENGTH]);
    if (args[FLAGS] & PINNED)
        gc_handle_new(rt, HANDLE_PINNED, array);
    return give(rt, args[RESULT], array);
}

/* For ArrayPool: low, medium from 63% of the heap's limit, and high from 81%. */
NATIVE(memory_pressure) {
    uint64_t percent = 100 * gc_bytes_in_use(rt) / rt->options.heap_limit;
    return (uint64_t)(percent >= 63) + (percent >= 81);
}

/* The library keeps flags in the low bits of a handle. */
enum { HANDLE_SHIFT = 2 };

static word_t new_handle(runtime_t *rt, word_t kind, vaddr_t object) {
    if (kind > HANDLE_PINNED)
        raise_default(rt, "System.ArgumentOutOfRangeException");
    return gc_handle_new(rt, (handle_kind_t)kind, object) << HANDLE_SHIFT;
}

/* The library expects to fault on a handle that was never made. */
static vaddr_t target_of(runtime_t *rt, word_t handle) {
    if (!handle)
        raise_exception(rt, "System.NullReferenceException", "%s",
                        rt->library->null_reference_message);
    return gc_handle_target(rt, handle >> HANDLE_SHIFT);
}

NATIVE(allocate_handle) {
    return new_handle(rt, args[1], args[0]);
}

NATIVE(allocate_type_handle) {
    return new_handle(rt, args[2], 0);
}

NATIVE(get_target) {
    return target_of(rt, args[0]);
}

NATIVE(set_target) {
    gc_handle_set(rt, args[0] >> HANDLE_SHIFT, args[1]);
    return 0;
}

NATIVE(compare_exchange_target) {
    vaddr_t old = target_of(rt, args[0]);
    if (old == args[2])
        set_target(rt, args, method);
    return old;
}

NATIVE(free_handle) {
    gc_handle_free(rt, args[0] >> HANDLE_SHIFT);
    return true;
}

/* A DependentHandle is a strong handle to an array of one ephemeron. */
enum { KEY, VALUE };

static vaddr_t pair_slot(runtime_t *rt, word_t handle, uint32_t part) {
    return vector_word(target_of(rt, handle), part);
}

NATIVE(allocate_dependent) {
    vaddr_t pair = new_vector_of(rt, dependent_pair(rt), 1);
    store_reference(rt, vector_word(pair, KEY), args[0]);
    store_reference(rt, vector_word(pair, VALUE), args[0] ? args[1] : 0);
    return new_handle(rt, HANDLE_STRONG, pair);
}

NATIVE(get_key) {
    return load_word(rt, pair_slot(rt, args[0], KEY));
}

NATIVE(get_value) {
    return load_word(rt, pair_slot(rt, args[0], VALUE));
}

NATIVE(get_both) {
    store_reference(rt, args[1], (vaddr_t)get_value(rt, args, method));
    return get_key(rt, args, method);
}

NATIVE(set_value) {
    store_reference(rt, pair_slot(rt, args[0], VALUE), get_key(rt, args, method) ? args[1] : 0);
    return 0;
}

NATIVE(clear_pair) {
    memory_fill(rt, pair_slot(rt, args[0], KEY), 0, 2 * WORD_BYTES);
    return 0;
}

#define REGISTRATION "System.Runtime.GCFrameRegistration:"

/* Reflection keeps more than four arguments in stackalloc memory, and tells the collector where. */
static range_t registered_words(runtime_t *rt, vaddr_t registration) {
    vaddr_t start = get_field(rt, registration, REGISTRATION "_pObjRefs");
    return (range_t){start,
                     start + get_field(rt, registration, REGISTRATION "_numObjRefs") * WORD_BYTES};
}

NATIVE(report_roots) {
    range_t words = registered_words(rt, args[0]);
    TABLE_APPEND(rt, rt->loader->reported_roots, words);
    return 0;
}

NATIVE(withdraw_roots) {
    GArray *reported = rt->loader->reported_roots;
    vaddr_t start = registered_words(rt, args[0]).start;
    for (guint i = reported->len; i-- > 0;)
        if (g_array_index(reported, range_t, i).start == start)
            g_array_remove_index(reported, i);
    return 0;
}

#define DEPENDENT "System.Runtime.DependentHandle:"
#define HANDLE "System.Runtime.InteropServices.GCHandle:"

const native_t DOTNET_GC[] = {
    {"GCInterface_AddMemoryPressure", native_add_pressure},
    {"GCInterface_AllocateNewArray", allocate_array},
    {"GCInterface_Collect", native_collect},
    {"GCInterface_GetTotalAllocatedBytesPrecise", allocated_by_all},
    {"GCInterface_GetTotalMemory", bytes_in_use},
    {"GCInterface_ReRegisterForFinalize", register_finalizer},
    {"GCInterface_RemoveMemoryPressure", remove_pressure},
    {"GCInterface_WaitForPendingFinalizers", native_wait_for_finalizers},
    {"QCall_GetGCHandleForTypeHandle", allocate_type_handle},
    {"System.Buffers.Utilities:GetMemoryPressure()", memory_pressure},
    {"System.GC:GetAllocatedBytesForCurrentThread", native_allocated_by_thread},
    {"System.GC:GetGenerationInternal", generation},
    {"System.GC:GetMaxGeneration", native_max_generation},
    {"System.GC:GetTotalAllocatedBytesApproximate", allocated_by_all},
    {"System.GC:SuppressFinalizeInternal", native_suppress_finalizer},
    {"System.GC:_CollectionCount", native_collection_count},
    {DEPENDENT "InternalAlloc", allocate_dependent},
    {DEPENDENT "InternalFree", free_handle},
    {DEPENDENT "InternalGetDependent", get_value},
    {DEPENDENT "InternalGetTarget(intptr)", get_key},
    {DEPENDENT "InternalGetTargetAndDependent", get_both},
    {DEPENDENT "InternalSetDependent", set_value},
    {DEPENDENT "InternalSetTargetToNull", clear_pair},
    {HANDLE "CheckUninitialized(intptr)", get_target},
    {HANDLE "InternalCompareExchange", compare_exchange_target},
    {HANDLE "InternalGet(intptr)", get_target},
    {HANDLE "InternalSet", set_target},
    {HANDLE "_InternalAlloc", allocate_handle},
    {HANDLE "_InternalFree", free_handle},
    {REGISTRATION "RegisterForGCReporting", report_roots},
    {REGISTRATION "UnregisterForGCReporting", withdraw_roots},
    {0},
};
