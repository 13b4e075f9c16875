/* gc/bitmap.h: a bit for each word of the heap's addresses, kept on the host. */
#pragma once
#include "runtime/memory/ranges.h"

static inline uint32_t word_index(vaddr_t address) {
    return (address - HEAP_BASE) / WORD_BYTES;
}

static inline bool bitmap_test(const uint64_t *bitmap, vaddr_t address) {
    return bitmap[word_index(address) / 64] >> word_index(address) % 64 & 1;
}

static inline void bitmap_set(uint64_t *bitmap, vaddr_t address) {
    bitmap[word_index(address) / 64] |= 1ULL << word_index(address) % 64;
}

static inline void bitmap_clear(uint64_t *bitmap, vaddr_t address) {
    bitmap[word_index(address) / 64] &= ~(1ULL << word_index(address) % 64);
}

static inline void bitmap_fill(uint64_t *bitmap, range_t range, bool value) {
    for (uint32_t bit = word_index(range.start), end = word_index(range.end); bit < end;) {
        uint32_t count = MIN(64 - bit % 64, end - bit);
        uint64_t mask = UINT64_MAX >> (64 - count) << bit % 64;
        bitmap[bit / 64] = value ? bitmap[bit / 64] | mask : bitmap[bit / 64] & ~mask;
        bit += count;
    }
}

/* The first address from `from` whose bit is `value`, or `end`. */
static inline vaddr_t bitmap_next(const uint64_t *bitmap, vaddr_t from, vaddr_t end, bool value) {
    for (uint32_t bit = word_index(from); bit < word_index(end); bit = (bit | 63) + 1) {
        uint64_t rest = (value ? bitmap[bit / 64] : ~bitmap[bit / 64]) >> bit % 64;
        if (rest)
            return MIN(HEAP_BASE + (bit + (uint32_t)__builtin_ctzll(rest)) * WORD_BYTES, end);
    }
    return end;
}
