#include "runtime/threads/monitor.h"

#include "runtime/base/host_room.h"
#include "runtime/gc/heap.h"
#include "runtime/gc/shape.h"
#include "runtime/threads/alerts.h"

/*  31 30 29 28                 16 15            0
 * +--+-----+---------------------+---------------+
 * |F | 0 0 | times entered       | thread id     |   a thin lock, or 0
 * |F | 0 1 | hash code                           |
 * |F | 1 0 | sync block index                    |   both at once, or a lock with waiters
 * +--+-----+-------------------------------------+   F: finalizer suppressed */
enum {
    KIND_MASK = 3 << 29,
    KIND_HASH = 1 << 29,
    KIND_BLOCK = 2 << 29,
    PAYLOAD_MASK = (1 << 29) - 1,
    THIN_ENTRY = 1 << 16,
    THIN_OWNER_MASK = THIN_ENTRY - 1,
};

typedef struct {
    uint32_t handle; /* weak, to its object; 0 while the block is free */
    uint32_t hash;
    uint32_t owner;   /* threads that want the lock await this */
    uint32_t entries; /* and those in Monitor.Wait await this */
} sync_block_t;

typedef struct sync_table {
    GPtrArray *blocks;
    GArray *free;   /* uint32_t */
    guint sweep_at; /* twice the blocks that the last sweep left, so that sweeps stay cheap */
} sync_table_t;

void monitors_create(runtime_t *rt) {
    rt->sync_table = RUNTIME_NEW(rt, sync_table_t, 1);
    *rt->sync_table = (sync_table_t){g_ptr_array_new_with_free_func(g_free),
                                     g_array_new(false, false, sizeof(uint32_t)), 64};
}

void monitors_destroy(runtime_t *rt) {
    g_ptr_array_unref(rt->sync_table->blocks);
    g_array_unref(rt->sync_table->free);
}

/* Frees the blocks of objects that have died. */
static void sweep(runtime_t *rt, sync_table_t *table) {
    for (uint32_t index = 0; index < table->blocks->len; index++) {
        sync_block_t *block = table->blocks->pdata[index];
        if (gc_handle_target(rt, block->handle))
            continue;
        gc_handle_free(rt, block->handle);
        *block = (sync_block_t){0};
        g_array_append_val(table->free, index);
    }
    table->sweep_at = MAX(table->sweep_at, 2 * (table->blocks->len - table->free->len));
}

static uint32_t take_block(runtime_t *rt, sync_table_t *table) {
    if (!table->free->len && table->blocks->len >= table->sweep_at)
        sweep(rt, table);
    if (table->free->len)
        return g_array_index(table->free, uint32_t, --table->free->len);
    need_table_room(rt, table->blocks->len, sizeof(void *));
    g_ptr_array_add(table->blocks, g_new0(sync_block_t, 1));
    return table->blocks->len - 1;
}

static void store_header(runtime_t *rt, vaddr_t object, word_t old, word_t value) {
    store_word(rt, object - HEADER_BYTES, (old & HEADER_FINALIZER_SUPPRESSED) | value);
}

/* NULL unless that index is the object's. */
static sync_block_t *block_of(runtime_t *rt, vaddr_t object, uint32_t index) {
    const sync_table_t *table = rt->sync_table;
    sync_block_t *block = index < table->blocks->len ? table->blocks->pdata[index] : NULL;
    return block && gc_handle_target(rt, block->handle) == object ? block : NULL;
}

/* The object's sync block, made from what its header holds if it has none. */
static sync_block_t *sync_block(runtime_t *rt, vaddr_t object, word_t header) {
    sync_table_t *table = rt->sync_table;
    word_t payload = header & PAYLOAD_MASK;
    if (header & KIND_BLOCK) {
        sync_block_t *block = block_of(rt, object, payload);
        if (!block)
            runtime_corrupted(rt, "the header of the object at 0x%08x names no sync block", object);
        return block;
    }
    uint32_t index = take_block(rt, table);
    sync_block_t *block = table->blocks->pdata[index];
    block->handle = gc_handle_new(rt, HANDLE_WEAK_UNTIL_FINALIZED, object);
    if (header & KIND_HASH) {
        block->hash = payload;
    } else {
        block->owner = payload & THIN_OWNER_MASK;
        block->entries = payload / THIN_ENTRY;
    }
    store_header(rt, object, header, KIND_BLOCK | index);
    return block;
}

int32_t identity_hash(runtime_t *rt, vaddr_t object) {
    word_t header = load_word(rt, object - HEADER_BYTES);
    if ((header & KIND_MASK) == KIND_HASH)
        return (int32_t)(header & PAYLOAD_MASK);
    sync_block_t *block =
        header & (KIND_MASK | PAYLOAD_MASK) ? sync_block(rt, object, header) : NULL;
    if (block && block->hash)
        return (int32_t)block->hash;
    /* 26 bits, as on Microsoft's CLR: few enough that a program can meet two that are equal. */
    word_t hash = seeded_random(rt) % ((1U << 26) - 1) + 1;
    if (block)
        block->hash = hash;
    else
        store_header(rt, object, header, KIND_HASH | hash);
    return (int32_t)hash;
}

uint32_t monitor_owner(runtime_t *rt, vaddr_t object) {
    word_t header = load_word(rt, object - HEADER_BYTES);
    if (header & KIND_BLOCK)
        return sync_block(rt, object, header)->owner;
    return header & KIND_HASH ? 0 : header & THIN_OWNER_MASK;
}

/* The lock passes straight to the thread that has waited longest, so none starves. Returns that
 * thread, or NULL. */
static thread_t *release(runtime_t *rt, sync_block_t *block) {
    thread_t *next = thread_wake_one(rt, &block->owner);
    block->owner = next ? next->id : 0;
    block->entries = next != NULL;
    return next;
}

static wake_t acquire(runtime_t *rt, sync_block_t *block, uint64_t cycles, bool is_alertable) {
    const thread_t *owner = thread_with_id(rt, block->owner);
    /* The last finalizers may need a lock, such as the console's, that would never come free. */
    if (owner && owner->is_frozen)
        block->owner = block->entries = 0;
    if (!block->owner || block->owner == rt->thread->id) {
        block->owner = rt->thread->id;
        block->entries++;
        return WOKEN;
    }
    if (!cycles)
        return WOKEN_BY_TIMEOUT;
    wait_t wait = {.awaited = &block->owner,
                   .reason = "the lock",
                   .holder = &block->owner,
                   .object = block->handle,
                   .is_alertable = is_alertable};
    return thread_wait(rt, wait, cycles);
}

static wake_t enter(runtime_t *rt, vaddr_t object, uint64_t cycles, bool is_alertable) {
    word_t header = load_word(rt, object - HEADER_BYTES);
    word_t lock = header & (KIND_MASK | PAYLOAD_MASK);
    uint32_t id = rt->thread->id;
    bool is_ours = (lock & (KIND_MASK | THIN_OWNER_MASK)) == id;
    bool can_count_more = lock + THIN_ENTRY <= PAYLOAD_MASK;
    if (id <= THIN_OWNER_MASK && (!lock || (is_ours && can_count_more))) {
        store_header(rt, object, header, (lock | id) + THIN_ENTRY);
        return WOKEN;
    }
    return acquire(rt, sync_block(rt, object, header), cycles, is_alertable);
}

bool monitor_enter(runtime_t *rt, vaddr_t object, uint64_t cycles) {
    return unless_alerted(rt, enter(rt, object, cycles, true));
}

void monitor_enter_surely(runtime_t *rt, vaddr_t object) {
    enter(rt, object, WAIT_FOREVER, false);
}

static _Noreturn void raise_not_owner(runtime_t *rt) {
    raise_exception(
        rt, "System.Threading.SynchronizationLockException",
        "Object synchronization method was called from an unsynchronized block of code.");
}

static sync_block_t *owned_block(runtime_t *rt, vaddr_t object, word_t header) {
    sync_block_t *block = sync_block(rt, object, header);
    if (block->owner != rt->thread->id)
        raise_not_owner(rt);
    return block;
}

void monitor_exit(runtime_t *rt, vaddr_t object) {
    word_t header = load_word(rt, object - HEADER_BYTES);
    if ((header & (KIND_MASK | THIN_OWNER_MASK)) == rt->thread->id) {
        word_t lock = (header & PAYLOAD_MASK) - THIN_ENTRY;
        store_header(rt, object, header, lock < THIN_ENTRY ? 0 : lock);
        return;
    }
    sync_block_t *block = owned_block(rt, object, header);
    thread_t *next = --block->entries ? NULL : release(rt, block);
    /* If this thread ran on, it would soon queue for the lock again. The queue would then never
     * empty, and every use of the lock would cost a switch. */
    if (next)
        thread_make_way_for(rt, next);
}

bool monitor_wait(runtime_t *rt, vaddr_t object, uint64_t cycles) {
    sync_block_t *block = owned_block(rt, object, load_word(rt, object - HEADER_BYTES));
    uint32_t entries = block->entries;
    release(rt, block);
    wait_t wait = {.awaited = &block->entries,
                   .reason = "Monitor.Pulse",
                   .object = block->handle,
                   .is_alertable = true};
    wake_t cause = thread_wait(rt, wait, cycles);
    acquire(rt, block, WAIT_FOREVER, false);
    block->entries = entries;
    return unless_alerted(rt, cause);
}

void monitor_pulse(runtime_t *rt, vaddr_t object, bool all) {
    word_t header = load_word(rt, object - HEADER_BYTES);
    if (!(header & KIND_BLOCK))
        return; /* a waiter would have made one */
    const sync_block_t *block = owned_block(rt, object, header);
    if (all)
        thread_wake_all(rt, &block->entries);
    else
        thread_wake_one(rt, &block->entries);
}

monitor_state_t monitor_state(runtime_t *rt, vaddr_t object, word_t header) {
    word_t payload = header & PAYLOAD_MASK;
    if ((header & KIND_MASK) == KIND_HASH)
        return (monitor_state_t){.hash = payload};
    if (!(header & KIND_BLOCK))
        return (monitor_state_t){.owner = payload & THIN_OWNER_MASK,
                                 .entries = payload / THIN_ENTRY};
    const sync_block_t *block = block_of(rt, object, payload);
    if (!block)
        return (monitor_state_t){.is_damaged = true};
    return (monitor_state_t){.has_block = true,
                             .block = payload,
                             .hash = block->hash,
                             .owner = block->owner,
                             .entries = block->entries,
                             .entering = thread_waiters(rt, &block->owner),
                             .waiting = thread_waiters(rt, &block->entries)};
}
