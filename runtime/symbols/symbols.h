/* symbols/symbols.h: a method's source lines and the names of its locals.
 *
 * They come from a portable PDB, in the assembly or beside it, or from an .mdb beside it, and are
 * read on first use. Symbols that are malformed or belong to another build count as none, and the
 * class library has none. Nothing here raises or touches the machine. The runtime owns the results.
 */
#pragma once
#include "runtime/types/type.h"

void symbols_create(runtime_t *rt);
void symbols_destroy(runtime_t *rt);

/* The statement that starts at an IL offset, and lasts until the next point. Lines and columns
 * count from 1. A column or an end that the compiler left out is 0; mcs often leaves out ends. */
typedef struct {
    uint32_t il_offset;
    const char *file; /* as the compiler spelt it, less any "./"; UTF-8, and interned by runtime */
    uint32_t line, column;
    uint32_t end_line, end_column; /* just past the statement */
    bool hidden;                   /* the compiler's own code, whose line means nothing */
} sequence_point_t;

/* A local has this name from IL offset `start` up to, but without, `end`. Temporaries have none. */
typedef struct {
    uint32_t index; /* as for ldloc; the caller checks it against the method's locals */
    const char *name;
    uint32_t start, end;
} local_name_t;

typedef struct {
    uint32_t point_count, local_count;
    const sequence_point_t *points; /* in order of IL offset */
    const local_name_t *locals;
} method_symbols_t;

bool assembly_has_symbols(runtime_t *rt, const assembly_t *assembly);

/* Never NULL: a method without symbols has no points and no locals. */
const method_symbols_t *method_symbols(runtime_t *rt, const method_t *method);

/* The same by MethodDef row, for a search that should load no types. */
const method_symbols_t *symbols_of_row(runtime_t *rt, const assembly_t *assembly, uint32_t row);

/* The line to blame for an IL offset: the last point at or before it that is not hidden, or else
 * the first after it. NULL if there is none. */
const sequence_point_t *symbols_point_at(const method_symbols_t *symbols, uint32_t il_offset);

/* The name of a local at an IL offset, or NULL. */
const char *symbols_local_name(const method_symbols_t *symbols, uint32_t index, uint32_t il_offset);
