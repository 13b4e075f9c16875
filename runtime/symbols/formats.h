/* symbols/formats.h: what the reader of each symbol format offers to symbols.c. */
#pragma once
#include "runtime/symbols/symbols.h"

/* Where a reader puts one method's symbols. */
typedef struct {
    GArray *points, *locals;
    GStringChunk *texts;
} symbol_sink_t;

enum { MAX_TEXT_BYTES = 4096 }; /* longer than any path */

/* Interns a name as valid UTF-8. NULL if it is overrun, or too long. */
const char *symbol_text(symbol_sink_t *sink, blob_t text);

typedef struct {
    blob_t file, sources, methods;
    int32_t line_base;
    uint32_t line_range, opcode_base;
} mdb_t;

/* Each `open` is false unless the bytes, which must outlive it, are the symbols of that image. Each
 * `read` is false if the method's symbols are malformed. */
bool mdb_open(mdb_t *mdb, blob_t file, const image_t *image);
bool mdb_read(const mdb_t *mdb, uint32_t row, symbol_sink_t *sink);

bool pdb_open(metadata_t *pdb, blob_t file, const image_t *image);
bool pdb_read(const metadata_t *pdb, uint32_t row, symbol_sink_t *sink);

/* The PDB that the image holds, or NULL. */
GBytes *pdb_embedded(const image_t *image);
