/* types/object_layout.h: where an object's parts are. The layout is that of Microsoft's
 * 32-bit CLR:
 *
 *   -4  header: hash code, thin lock, or sync block index
 *    0  type object pointer                 <- a reference points here
 *   +4  fields | boxed value | length
 *   +8  vector elements | UTF-16 characters and a zero | lengths, lower bounds, then elements */
#pragma once

enum {
    HEADER_BYTES = 4,
    BOX_DATA = 4,
    ARRAY_LENGTH = 4,
    VECTOR_DATA = 8,
    ARRAY_DIMENSIONS = 8,
    SMALLEST_OBJECT_BYTES = 12,
    STRING_BASE_BYTES = 14,
};
