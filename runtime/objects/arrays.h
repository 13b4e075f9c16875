/* objects/arrays.h: what System.Array does with arrays of any type and rank. */
#pragma once
#include "runtime/objects/object.h"

typedef enum { ARRAY_LENGTHS, ARRAY_LOWER_BOUNDS } bounds_t;

word_t array_dimension(runtime_t *rt, const type_t *type, vaddr_t array, bounds_t which,
                       uint32_t index);

/* The place of an element among all of the array's, from an int[] of its indices. */
uint32_t flat_index(runtime_t *rt, vaddr_t array, vaddr_t indices);

/* As Array.SetValue, with a flat index. */
void store_boxed_element(runtime_t *rt, vaddr_t array, uint32_t index, vaddr_t object);

/* `type` is the arrays' own, and the addresses are those of elements. */
void copy_elements(runtime_t *rt, const type_t *type, vaddr_t to, vaddr_t from, uint32_t count);

/* As Array.CreateInstance, from the addresses of `rank` ints. That of the bounds may be 0. */
vaddr_t create_array(runtime_t *rt, type_t *element, uint32_t rank, vaddr_t lengths_at,
                     vaddr_t bounds_at);

/* As RuntimeHelpers.InitializeArray. `type` is the array's own. */
void initialize_from_field(runtime_t *rt, const type_t *type, vaddr_t array, field_t *field);
