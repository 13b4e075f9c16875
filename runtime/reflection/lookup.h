/* reflection/lookup.h: finds a type from its name, as Type.GetType takes it:
 *
 *   name      = path [ "[" argument { "," argument } "]" ] { suffix } [ "," assembly ]
 *   path      = [ namespace "." ] identifier { "+" identifier }
 *   argument  = "[" name "]" | a name without an assembly
 *   suffix    = "*" | "&" | "[" [ "*" | { "," } ] "]"
 *
 * A backslash makes the next character part of an identifier. */
#pragma once
#include "runtime/types/type.h"

typedef struct {
    assembly_t *assembly; /* where a name without an assembly is looked for first */
    bool only_there;      /* and not in the core library too */
    bool ignores_case, must_exist;
} lookup_t;

/* From a name as Type.GetType takes it; NULL if there is none. May run the program's handlers. */
type_t *lookup_type(runtime_t *rt, const char *text, lookup_t lookup);
