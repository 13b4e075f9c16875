/* marshal/forms.h: how C would lay out a managed type (ECMA-335 II.7.4). */
#pragma once
#include "runtime/types/type.h"

typedef enum {
    FORM_SAME,
    FORM_BOOL,
    FORM_CHAR,
    FORM_STRING,
    FORM_BSTR,
    FORM_INLINE_STRING,
    FORM_ARRAY,
    FORM_STRUCTURE,
    FORM_DELEGATE,
} form_kind_t;

typedef struct form {
    form_kind_t kind;
    type_t *type;
    uint32_t size, alignment;
    uint32_t unit;      /* the bytes of a character */
    uint32_t count;     /* of an array's elements, or of a structure's fields */
    struct form *parts; /* the one element, or the fields */
    field_t *field;     /* where it is one */
    uint32_t offset;
} form_t;

/* Raises ArgumentException if the type has no such form. */
form_t structure_form(runtime_t *rt, type_t *type);

/* The same, but a pointer has a form too. */
form_t type_form(runtime_t *rt, type_t *type);

/* As Marshal.OffsetOf. */
uint32_t form_offset(runtime_t *rt, const form_t *form, const char *field);
