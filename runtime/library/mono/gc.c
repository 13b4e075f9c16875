/* mono/gc.c: System.GC, GCSettings and GCHandle. */
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"
#include "runtime/threads/finalizer.h"
#include "runtime/threads/thread.h"

NATIVE(generation) {
    return gc_generation_of(rt, non_null(rt, args[0], "obj"));
}

NATIVE(total_memory) {
    if (args[0]) {
        gc_collect(rt, OLDEST_GENERATION);
        /* What awaits its finalizer is garbage too. */
        if (gc_has_finalizable(rt)) {
            finalizer_wait(rt);
            gc_collect(rt, OLDEST_GENERATION);
        }
    }
    return gc_bytes_in_use(rt);
}

NATIVE(get_latency) {
    return gc_latency(rt);
}

static void require_no_pause(runtime_t *rt) {
    if (gc_latency(rt) == LATENCY_NO_COLLECTIONS)
        raise_exception(rt, "System.InvalidOperationException",
                        "The NoGCRegion mode is in progress.");
}

NATIVE(set_latency) {
    if (args[0] >= LATENCY_NO_COLLECTIONS)
        raise_exception(rt, "System.ArgumentOutOfRangeException", "value");
    require_no_pause(rt);
    gc_set_latency(rt, (latency_t)args[0]);
    return 0;
}

/* Small and large objects share one limit, so the part that is to be large does not matter. */
NATIVE(start_pause) {
    enum { DISALLOW_FULL_COLLECTION = 5 };
    int64_t bytes = long_argument(args);
    if (bytes <= 0 || bytes > rt->options.heap_limit)
        raise_exception(rt, "System.ArgumentOutOfRangeException", "totalSize");
    require_no_pause(rt);
    return gc_start_pause(rt, (uint64_t)bytes, !args[DISALLOW_FULL_COLLECTION]);
}

NATIVE(end_pause) {
    if (gc_latency(rt) != LATENCY_NO_COLLECTIONS)
        raise_exception(rt, "System.InvalidOperationException",
                        "The NoGCRegion mode was never entered, or a collection has ended it.");
    gc_end_pause(rt);
    return 0;
}

NATIVE(register_finalizer) {
    gc_reregister_finalizer(rt, args[0]);
    return 0;
}

NATIVE(tombstone) {
    if (!*gc_tombstone_slot(rt)) {
        vaddr_t slot = gc_new_static(rt);
        store_reference(rt, slot, new_object(rt, builtin_type(rt, ELEMENT_OBJECT)));
        *gc_tombstone_slot(rt) = slot;
    }
    return load_word(rt, *gc_tombstone_slot(rt));
}

/* A type of -1 sets the target of an existing handle. */
NATIVE(set_handle) {
    if (args[2] <= HANDLE_PINNED)
        return gc_handle_new(rt, (handle_kind_t)args[2], args[0]);
    gc_handle_set(rt, args[1], args[0]);
    return args[1];
}

NATIVE(handle_target) {
    return gc_handle_target(rt, args[0]);
}

NATIVE(pinned_address) {
    enum { NOT_BLITTABLE = -1, NOT_PINNED = -2 };
    if (gc_handle_kind(rt, args[0]) != HANDLE_PINNED)
        return (word_t)NOT_PINNED;
    vaddr_t object = gc_handle_target(rt, args[0]);
    const type_t *type = object ? object_type(rt, object) : NULL;
    if (type && type->pointers.count && !type_is_array(type))
        return (word_t)NOT_BLITTABLE;
    return type ? object + MAX(type->data_offset, BOX_DATA) : 0;
}

#define HANDLE "System.Runtime.InteropServices.GCHandle:"

const native_t GC_NATIVES[] = {
    {"System.GC:EndNoGCRegionWorker()", end_pause},
    {"System.GC:GetAllocatedBytesForCurrentThread()", native_allocated_by_thread},
    {"System.GC:GetCollectionCount(int)", native_collection_count},
    {"System.GC:GetGeneration(object)", generation},
    {"System.GC:GetMaxGeneration()", native_max_generation},
    {"System.GC:GetTotalMemory(bool)", total_memory},
    {"System.GC:InternalCollect(int)", native_collect},
    {"System.GC:RecordPressure(long)", native_add_pressure},
    {"System.GC:StartNoGCRegionWorker(long,bool,long,bool)", start_pause},
    {"System.GC:WaitForPendingFinalizers()", native_wait_for_finalizers},
    {"System.GC:_ReRegisterForFinalize(object)", register_finalizer},
    {"System.GC:_SuppressFinalize(object)", native_suppress_finalizer},
    {"System.GC:get_ephemeron_tombstone()", tombstone},
    /* The collector knows these arrays by their type. */
    {"System.GC:register_ephemeron_array(System.Runtime.CompilerServices.Ephemeron[])",
     native_zero},
    {"System.Runtime.GCSettings:get_LatencyMode()", get_latency},
    {"System.Runtime.GCSettings:set_LatencyMode(System.Runtime.GCLatencyMode)", set_latency},
    {HANDLE "CheckCurrentDomain(int)", native_one},
    {HANDLE "FreeHandle(int)", native_free_handle},
    {HANDLE "GetAddrOfPinnedObject(int)", pinned_address},
    {HANDLE "GetTarget(int)", handle_target},
    {HANDLE "GetTargetHandle(object,int,System.Runtime.InteropServices.GCHandleType)", set_handle},
    {0},
};
