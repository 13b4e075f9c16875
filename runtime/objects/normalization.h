/* objects/normalization.h: Unicode's normal forms of a string. */
#pragma once
#include "runtime/base/state.h"

/* The string's UTF-16 in a System.Text.NormalizationForm, which the open scope owns; or NULL if
 * that is what the string holds. */
const GArray *normalized(runtime_t *rt, vaddr_t string, word_t form);
