/* metadata/tables.h: reads the tables and heaps under a metadata root (ECMA-335 II.24).
 *
 * Nothing is read until it is asked for. Any row or index is safe: one that is out of range reads
 * as zero, an empty string or an overrun blob. */
#pragma once
#include "runtime/metadata/blob.h"
#include "runtime/metadata/schema.h"

typedef struct {
    const uint8_t *data;
    uint32_t rows, row_size;
    uint8_t offsets[COLUMNS_PER_TABLE], widths[COLUMNS_PER_TABLE];
} metadata_table_t;

typedef struct {
    blob_t version, strings, user_strings, blobs, guids;
    blob_t pdb;              /* the stream that only a portable PDB has */
    uint32_t schema_version; /* major in the high half, minor in the low */
    metadata_table_t tables[TABLE_COUNT];
} metadata_t;

/* The rows from `first` up to, but without, `end`. */
typedef struct {
    uint32_t first, end;
} rows_t;

/* Returns NULL, or what is wrong with the metadata. */
const char *metadata_open(metadata_t *metadata, blob_t root);

static inline uint32_t metadata_rows(const metadata_t *metadata, table_t table) {
    return metadata->tables[table].rows;
}

bool metadata_has(const metadata_t *metadata, token_t token);

/* A number, or a token where the column refers to another table. */
uint32_t metadata_value(const metadata_t *metadata, column_t column, uint32_t row);
const char *metadata_string(const metadata_t *metadata, column_t column, uint32_t row);
blob_t metadata_blob(const metadata_t *metadata, column_t column, uint32_t row);

enum { GUID_BYTES = 16 };
blob_t metadata_guid(const metadata_t *metadata, column_t column, uint32_t row);

/* The UTF-16 of an ldstr token. */
blob_t metadata_user_string(const metadata_t *metadata, token_t token);

/* The rows whose column holds `key`. The table must be one that is sorted by that column. */
rows_t metadata_find(const metadata_t *metadata, column_t column, token_t key);

/* The first such row, or 0. */
uint32_t metadata_find_one(const metadata_t *metadata, column_t column, token_t key);

/* The run of rows that a list column, such as TYPE_DEF_METHODS, gives to `row`. */
rows_t metadata_list(const metadata_t *metadata, column_t column, uint32_t row);

/* The row whose list column covers `member`, or 0. */
uint32_t metadata_list_owner(const metadata_t *metadata, column_t column, uint32_t member);

/* Reads a TypeDefOrRefOrSpecEncoded from a signature (II.23.2.8). */
token_t metadata_read_type_token(blob_t *signature);

/* The name of the TypeDef or TypeRef, without loading it. False for any other token. */
bool metadata_type_name(const metadata_t *metadata, token_t type, const char **space,
                        const char **name);

/* The row of the first custom attribute of that type on `parent`, or 0. */
uint32_t metadata_find_attribute(const metadata_t *metadata, token_t parent, const char *space,
                                 const char *name);
