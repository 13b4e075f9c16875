/* reflection/names.h: the names of types, as System.Reflection spells them. */
#pragma once
#include "runtime/types/type.h"

typedef enum {
    NAME_SIMPLE,    /* Type.Name */
    NAME_DISPLAY,   /* Type.ToString() */
    NAME_FULL,      /* Type.FullName */
    NAME_QUALIFIED, /* Type.AssemblyQualifiedName */
} name_style_t;

/* The open scope owns it. */
const char *reflection_name(runtime_t *rt, type_t *type, name_style_t style);
