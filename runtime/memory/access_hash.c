#include "runtime/memory/access_hash.h"

#include <inttypes.h>
#include <stdio.h>

enum { ACCESSES_A_LINE = 4096 };

typedef struct access_hash {
    FILE *file;
    uint64_t count, value;
    hashed_access_t held[MAX_HELD_READS];
} access_hash_t;

void access_hash_create(runtime_t *rt) {
    const char *path = IS_TEST_BUILD ? g_getenv("TENPIN_ACCESS_HASH") : NULL;
    if (!path)
        return;
    rt->access_hash = RUNTIME_NEW(rt, access_hash_t, 1);
    /* Runtimes that run together share the file. */
    rt->access_hash->file = fopen(path, "a");
    if (!rt->access_hash->file)
        g_error("cannot open %s", path);
}

static void write_line(const access_hash_t *hash) {
    fprintf(hash->file, "%" PRIu64 " %016" PRIx64 "\n", hash->count, hash->value);
}

void access_hash_destroy(runtime_t *rt) {
    if (!rt->access_hash)
        return;
    write_line(rt->access_hash);
    fclose(rt->access_hash->file);
}

/* Both steps can be undone, so two runs that differ in one word never end with the same hash. */
static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

void access_hash_add(runtime_t *rt, hashed_access_t access) {
    access_hash_t *hash = rt->access_hash;
    uint64_t place = (uint64_t)access.address << 32 | access.size << 1 | access.direction;
    hash->value = mix(mix(hash->value, place), access.data);
    if (++hash->count % ACCESSES_A_LINE == 0)
        write_line(hash);
}

void access_hash_hold(runtime_t *rt, uint32_t index, hashed_access_t read) {
    rt->access_hash->held[index] = read;
}

void access_hash_release(runtime_t *rt, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        access_hash_add(rt, rt->access_hash->held[i]);
}
