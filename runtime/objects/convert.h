/* objects/convert.h: the conversions that Array.SetValue and reflection apply to a boxed value. */
#pragma once
#include "runtime/types/type.h"

/* bool, char, the integers and the floats. */
static inline bool is_primitive(const type_t *type) {
    return (type->element >= ELEMENT_BOOLEAN && type->element <= ELEMENT_R8) ||
           type->element == ELEMENT_I || type->element == ELEMENT_U;
}

/* Makes a value of `type` from an object: by a cast, by unboxing, or by widening a primitive. Null
 * gives the default value. Returns false if none of those applies. Never collects. */
bool convert_boxed(runtime_t *rt, vaddr_t object, type_t *type, word_t *value);
