/* metadata/blob.h: a cursor over untrusted bytes. Reading past the end gives zeros and sets
 * `overrun`, so a parser checks once, when it is done. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    uint32_t size; /* what is left */
    bool overrun;
} blob_t;

/* Splits off the next `size` bytes. */
static inline blob_t blob_take(blob_t *blob, uint64_t size) {
    if (size > blob->size) {
        *blob = (blob_t){.overrun = true};
        return *blob;
    }
    blob_t part = {blob->data, (uint32_t)size, blob->overrun};
    if (size) {
        blob->data += size;
        blob->size -= (uint32_t)size;
    }
    return part;
}

static inline blob_t blob_from(blob_t blob, uint64_t offset) {
    blob_take(&blob, offset);
    return blob;
}

static inline blob_t blob_slice(blob_t blob, uint64_t offset, uint64_t size) {
    blob_take(&blob, offset);
    return blob_take(&blob, size);
}

/* A little-endian number of up to 8 bytes. */
static inline uint64_t blob_number(blob_t *blob, uint32_t size) {
    uint64_t value = 0;
    blob_t bytes = blob_take(blob, size);
    if (bytes.size)
        memcpy(&value, bytes.data, size);
    return value;
}

static inline uint8_t blob_u8(blob_t *blob) {
    return (uint8_t)blob_number(blob, 1);
}

static inline uint16_t blob_u16(blob_t *blob) {
    return (uint16_t)blob_number(blob, 2);
}

static inline uint32_t blob_u32(blob_t *blob) {
    return (uint32_t)blob_number(blob, 4);
}

static inline uint8_t blob_peek(const blob_t *blob) {
    return blob->size ? blob->data[0] : 0;
}

/* A compressed unsigned integer (ECMA-335 II.23.2): 0xxxxxxx, 10xxxxxx +1, 110xxxxx +3. */
static inline uint32_t blob_compressed(blob_t *blob) {
    uint32_t value = blob_u8(blob);
    if (value < 0x80)
        return value;
    int more = value < 0xC0 ? 1 : 3;
    value &= more == 1 ? 0x3F : 0x1F;
    while (more--)
        value = value << 8 | blob_u8(blob);
    return value;
}

/* The entry at that offset of a #Blob or #US heap, which starts with its length (II.24.2.4). */
static inline blob_t blob_heap_entry(blob_t heap, uint32_t offset) {
    blob_take(&heap, offset);
    return blob_take(&heap, blob_compressed(&heap));
}
