/* gc/heap.h: the collected heap: precise, generational, and compacted by sliding. */
#pragma once
#include "runtime/gc/bitmap.h"
#include "runtime/types/object_layout.h"
#include "runtime/types/type.h"

enum { OLDEST_GENERATION = 2, LARGE_OBJECT_BYTES = 85000 };

void gc_create(runtime_t *rt);
void gc_destroy(runtime_t *rt);

/* Where the heap's addresses end, for the runtime's heap limit; at most USER_END. */
vaddr_t gc_heap_end(const runtime_t *rt);

/* Collects or raises OutOfMemoryException as needed. Returns the header's address. */
vaddr_t gc_make_room(runtime_t *rt, uint64_t size);

/* Returns a reference to `size` bytes, a whole number of words, that still hold whatever they did.
 * The caller must write the header, the type pointer and any length before the next collection. */
static inline vaddr_t gc_allocate(runtime_t *rt, uint64_t size) {
    vaddr_t start = rt->allocation_next;
    if (size <= rt->allocation_limit - start && size < LARGE_OBJECT_BYTES)
        rt->allocation_next += (uint32_t)size;
    else
        start = gc_make_room(rt, size);
    bitmap_set(rt->object_starts, start + HEADER_BYTES);
    rt->stats.objects++;
    rt->stats.allocated_bytes += size;
    return start + HEADER_BYTES;
}

/* Collects that generation and the younger ones. */
void gc_collect(runtime_t *rt, unsigned generation);

unsigned gc_generation_of(const runtime_t *rt, vaddr_t address);
uint64_t gc_bytes_in_use(const runtime_t *rt);

/* Memory outside the heap that only a collection can free, which hastens the next full one. */
void gc_add_pressure(runtime_t *rt, int64_t bytes);

/* GCLatencyMode. The two low ones put off full collections until the heap is full. */
typedef enum {
    LATENCY_BATCH,
    LATENCY_INTERACTIVE,
    LATENCY_LOW,
    LATENCY_SUSTAINED_LOW,
    LATENCY_NO_COLLECTIONS, /* until the next collection */
} latency_t;

latency_t gc_latency(const runtime_t *rt);
void gc_set_latency(runtime_t *rt, latency_t latency);

/* Collects as it must to make room, and then not again before that many bytes are allocated, unless
 * it is told to. Returns false if there is no such room. */
bool gc_start_pause(runtime_t *rt, uint64_t bytes, bool may_collect_all);
void gc_end_pause(runtime_t *rt);

/* ---- Whole pages of the heap's addresses that it has not used, for a thread's stack ---- */

vaddr_t gc_lend_addresses(runtime_t *rt, uint32_t size, const char *name); /* or 0 */
void gc_return_addresses(runtime_t *rt, vaddr_t start, uint32_t size);
bool gc_has_lent(const runtime_t *rt, vaddr_t address);

/* ---- Statics. Neither call collects. ---- */

/* A null element of a pinned array, which is a root for good. Write it with store_reference(). */
vaddr_t gc_new_static(runtime_t *rt);

/* Where a static field lives. It must be neither a literal nor a thread static. */
vaddr_t static_address(runtime_t *rt, field_t *field);

bool gc_holds_static(const runtime_t *rt, vaddr_t address);

/* ---- Handles, numbered as System.Runtime.InteropServices.GCHandleType ---- */

typedef enum {
    HANDLE_WEAK,
    HANDLE_WEAK_UNTIL_FINALIZED,
    HANDLE_STRONG,
    HANDLE_PINNED,
    HANDLE_FREE,
} handle_kind_t;

/* A handle is never 0. */
uint32_t gc_handle_new(runtime_t *rt, handle_kind_t kind, vaddr_t object);
handle_kind_t gc_handle_kind(const runtime_t *rt, uint32_t handle); /* any number is safe */
vaddr_t gc_handle_target(const runtime_t *rt, uint32_t handle);     /* null unless it is live */
void gc_handle_set(runtime_t *rt, uint32_t handle, vaddr_t object);
void gc_handle_free(runtime_t *rt, uint32_t handle);

/* The static that holds what the collector puts in place of an ephemeron's dead key; at first 0. */
vaddr_t *gc_tombstone_slot(runtime_t *rt);

/* ---- Finalization ---- */

void gc_register_finalizer(runtime_t *rt, vaddr_t object);

/* GC.SuppressFinalize and GC.ReRegisterForFinalize. Any object will do. */
void gc_suppress_finalizer(runtime_t *rt, vaddr_t object);
void gc_reregister_finalizer(runtime_t *rt, vaddr_t object);

/* Takes the next object whose finalizer must run off the queue; null if there is none. */
vaddr_t gc_next_finalizable(runtime_t *rt);
bool gc_has_finalizable(const runtime_t *rt);

/* Queues every registered finalizer, as the program ends. */
void gc_finalize_all(runtime_t *rt);
