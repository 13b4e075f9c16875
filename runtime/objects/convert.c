#include "runtime/objects/convert.h"

#include "runtime/objects/object.h"

#define BIT(name) (1U << ELEMENT_##name)

enum {
    FLOATS = BIT(R4) | BIT(R8),
    FROM_I4 = BIT(I8) | FLOATS,
    FROM_U4 = BIT(U8) | FROM_I4,
    FROM_I2 = BIT(I4) | FROM_I4,
    FROM_U2 = BIT(CHAR) | BIT(U2) | BIT(U4) | BIT(I4) | FROM_U4,
};

/* By source: the types that hold all of its values, or nearly so for the floats. */
static const uint32_t WIDENINGS[ELEMENT_R8 + 1] = {
    [ELEMENT_CHAR] = FROM_U2,
    [ELEMENT_I1] = BIT(I2) | FROM_I2,
    [ELEMENT_U1] = BIT(I2) | FROM_U2,
    [ELEMENT_I2] = FROM_I2,
    [ELEMENT_U2] = FROM_U2,
    [ELEMENT_I4] = FROM_I4,
    [ELEMENT_U4] = FROM_U4,
    [ELEMENT_I8] = FLOATS,
    [ELEMENT_U8] = FLOATS,
    [ELEMENT_R4] = BIT(R8),
};

static void widen(element_t from, const word_t *narrow, element_t to, word_t *value, size_t bytes) {
    int64_t integer = from == ELEMENT_U4 ? (int64_t)narrow[0] : (int32_t)narrow[0];
    if (from == ELEMENT_I8 || from == ELEMENT_U8)
        memcpy(&integer, narrow, sizeof integer);
    float single = from == ELEMENT_U8 ? (float)(uint64_t)integer : (float)integer;
    double real = from == ELEMENT_U8 ? (double)(uint64_t)integer : (double)integer;
    if (from == ELEMENT_R4) {
        memcpy(&single, narrow, sizeof single);
        real = single;
    }
    switch (to) {
    case ELEMENT_R4: memcpy(value, &single, bytes); break;
    case ELEMENT_R8: memcpy(value, &real, bytes); break;
    default: memcpy(value, &integer, bytes);
    }
}

bool convert_boxed(runtime_t *rt, vaddr_t object, type_t *type, word_t *value) {
    size_t bytes = (size_t)type_words(rt, type) * WORD_BYTES;
    memset(value, 0, bytes);
    if (!object)
        return true;
    type_t *from = underlying_type(rt, object_type(rt, object));
    type_t *to = underlying_type(rt, type);
    if (is_instance(rt, object, type) || from == to) {
        unbox_value(rt, object, type, value);
        return true;
    }
    if (from->element > ELEMENT_R8 || !(WIDENINGS[from->element] >> to->element & 1))
        return false;
    word_t narrow[2];
    load_value(rt, from, object + BOX_DATA, narrow);
    widen(from->element, narrow, to->element, value, bytes);
    return true;
}
