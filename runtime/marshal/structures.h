/* marshal/structures.h: copies between an object or a box and the form that C would see. */
#pragma once
#include "runtime/marshal/forms.h"

void marshal_structure(runtime_t *rt, const form_t *form, vaddr_t object, vaddr_t to);

/* `*object` is a root, because reading allocates. */
void unmarshal_structure(runtime_t *rt, const form_t *form, const vaddr_t *object, vaddr_t from);

/* Frees the strings that the unmanaged copy points to. */
void destroy_marshalled(runtime_t *rt, const form_t *form, vaddr_t at);
