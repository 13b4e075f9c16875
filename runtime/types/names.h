/* types/names.h: names for messages and for binding, close to how C# spells them. The text lasts
 * as long as the runtime, so only type_name() may be in a loop that the guest controls. */
#pragma once
#include "runtime/types/type.h"

/* int, string[], System.Collections.Generic.List`1<int>, System.Environment/SpecialFolder, T, !!0
 */
const char *type_name(runtime_t *rt, type_t *type);

const char *element_keyword(element_t element); /* or NULL */

/* With commas between. */
const char *type_list_name(runtime_t *rt, const type_list_t *types);

/* System.Collections.Generic.List`1<int>.Add(int) */
const char *method_name(runtime_t *rt, method_t *method);

/* The same for every instantiation: System.Collections.Generic.List`1:Add(T). The owner is never a
 * keyword, and a generic method's own parameters are !!0 and so on. */
const char *method_key(runtime_t *rt, method_t *method);

/* What follows the inner type's name in that of an array, a pointer or a byref. */
void append_type_suffix(GString *text, const type_t *type);
