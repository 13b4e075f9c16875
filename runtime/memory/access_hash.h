/* memory/access_hash.h: a hash of every access, in order, which lets a test compare back ends.
 *
 * A trace cannot do that, because native code never runs while one is open. Only the test build
 * hashes, and only if the environment variable TENPIN_ACCESS_HASH names a file. The file gets a
 * line with the count and the hash at intervals and at the end, so the first line that differs
 * shows where two runs parted. */
#pragma once
#include "runtime/base/state.h"

void access_hash_create(runtime_t *rt);
void access_hash_destroy(runtime_t *rt);

static inline bool is_hashing(const runtime_t *rt) {
    return IS_TEST_BUILD && rt->access_hash;
}

typedef struct {
    cpu_direction_t direction;
    vaddr_t address;
    uint32_t size;
    uint64_t data;
} hashed_access_t;

void access_hash_add(runtime_t *rt, hashed_access_t access);

/* Native code makes a few reads before it knows whether it can finish their op. It holds each one
 * back under an index, and releases the first `count` of them once it does know. */
enum { MAX_HELD_READS = 2 };
void access_hash_hold(runtime_t *rt, uint32_t index, hashed_access_t read);
void access_hash_release(runtime_t *rt, uint32_t count);

/* Adds `count` accesses of `size` bytes each, at rising addresses. `data` has all of their bytes.
 */
static inline void hash_accesses(runtime_t *rt, cpu_direction_t direction, vaddr_t address,
                                 const void *data, uint32_t size, uint32_t count) {
    for (uint32_t i = 0; is_hashing(rt) && i < count; i++) {
        hashed_access_t access = {direction, address + i * size, size, 0};
        memcpy(&access.data, (const char *)data + (size_t)i * size, size);
        access_hash_add(rt, access);
    }
}
