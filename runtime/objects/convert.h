/* objects/convert.h: the conversions that Array.SetValue and reflection apply to a boxed value. */
#pragma once
#include "runtime/types/type.h"

/* Makes a value of `type` from an object: by a cast, by unboxing, or by widening a primitive. Null
 * gives the default value. Returns false if none of those applies. Never collects. */
bool convert_boxed(runtime_t *rt, vaddr_t object, type_t *type, word_t *value);
