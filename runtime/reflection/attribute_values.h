/* reflection/attribute_values.h: decodes a custom attribute's arguments (ECMA-335 II.23.3). */
#pragma once
#include "runtime/reflection/associations.h"

typedef struct {
    assembly_t *assembly;
    method_t *constructor;
    blob_t rest;
    uint32_t depth; /* of arrays within object arrays */
} attribute_reader_t;

/* A field or a property, and a root that holds its value. */
typedef struct {
    const char *name;
    bool is_property;
    field_t *field;
    const association_t *property;
    type_t *type;
    vaddr_t *value;
} named_argument_t;

/* These come in this order. Each raises CustomAttributeFormatException for a malformed blob, and
 * returns roots of the open scope. */
vaddr_t *read_fixed_arguments(runtime_t *rt, attribute_reader_t *reader); /* an object[] */
uint32_t read_named_count(attribute_reader_t *reader);
named_argument_t read_named_argument(runtime_t *rt, attribute_reader_t *reader);
/* The same, but it looks for no field or property, and so needs no constructor. */
named_argument_t read_unbound_argument(runtime_t *rt, attribute_reader_t *reader);

/* A SerString, which the open scope owns, or NULL. */
const char *read_serialized_text(runtime_t *rt, blob_t *blob);
