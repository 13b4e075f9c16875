/* threads/monitor.h: what an object's header word holds: its hash code and its lock. */
#pragma once
#include "runtime/base/state.h"

void monitors_create(runtime_t *rt);
void monitors_destroy(runtime_t *rt);

/* Never 0, and never changes. */
int32_t identity_hash(runtime_t *rt, vaddr_t object);

/* Returns false if it could not take the lock within `cycles`. May collect garbage. */
bool monitor_enter(runtime_t *rt, vaddr_t object, uint64_t cycles);

/* The same, however long it takes, and whoever interrupts the thread. */
void monitor_enter_surely(runtime_t *rt, vaddr_t object);

/* Raises SynchronizationLockException unless the running thread holds the lock. */
void monitor_exit(runtime_t *rt, vaddr_t object);

/* The id of the thread that holds the lock, or 0. */
uint32_t monitor_owner(runtime_t *rt, vaddr_t object);

/* The running thread must hold the lock. Wait returns false if it timed out. */
bool monitor_wait(runtime_t *rt, vaddr_t object, uint64_t cycles);
void monitor_pulse(runtime_t *rt, vaddr_t object, bool all);

typedef struct {
    bool is_damaged, has_block;
    uint32_t block, hash, owner, entries; /* the last three are 0 where there is none */
    const GList *entering, *waiting;      /* of thread_t; NULL without a block */
} monitor_state_t;

/* For inspection: what the header word means. It touches no memory, and takes any word. */
monitor_state_t monitor_state(runtime_t *rt, vaddr_t object, word_t header);
