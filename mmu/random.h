/* mmu/random.h: a seeded generator (SplitMix64) that gives the same numbers on every host. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Any value is a good seed. */
typedef struct {
    uint64_t state;
} random_t;

static inline uint64_t random_mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

static inline uint64_t random_next(random_t *random) {
    return random_mix(random->state += 0x9e3779b97f4a7c15U);
}

static inline uint32_t random_below(random_t *random, uint32_t bound) {
    return (random_next(random) >> 32) * bound >> 32;
}

static inline bool random_one_in(random_t *random, uint32_t count) {
    return random_below(random, count) == 0;
}

static inline void random_fill(random_t *random, uint8_t *bytes, uint32_t size) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; i++, bits >>= 8) {
        if (i % sizeof bits == 0)
            bits = random_next(random);
        bytes[i] = bits;
    }
}
