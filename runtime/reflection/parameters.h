/* reflection/parameters.h: parameters, and what fields and properties share with them: custom
 * modifiers and marshalling descriptors. */
#pragma once
#include "runtime/types/type.h"

/* ECMA-335 II.23.4, with the kinds that System.Runtime.InteropServices.UnmanagedType adds. */
typedef struct {
    uint8_t kind;
    bool is_array, has_size, is_custom;
    uint8_t element_kind;    /* of an array */
    uint32_t size_parameter; /* of an array */
    uint32_t size;
    const char *marshaller, *cookie; /* of a custom one; either may be NULL */
} marshalling_t;

/* The Param row of the parameter at a position from 1, or of the result at 0; or 0. */
uint32_t parameter_row(const method_t *method, uint32_t sequence);

/* A Type[] of the optional or required modifiers in a field's, method's or property's signature,
 * for a parameter counted from 1, or with 0 for the member's own type or result. */
vaddr_t reflect_modifiers(runtime_t *rt, assembly_t *assembly, blob_t signature,
                          generic_context_t context, uint32_t sequence, bool optional);

/* As ParameterInfo.DefaultValue, for a Param row or 0. */
vaddr_t default_value(runtime_t *rt, method_t *method, uint32_t row, type_t *type);

/* For a Field or Param token. Returns false if it has none. The open scope owns the texts. */
bool read_marshalling(runtime_t *rt, assembly_t *assembly, token_t parent, marshalling_t *found);
