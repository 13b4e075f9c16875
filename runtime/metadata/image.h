/* metadata/image.h: finds the CLI parts of a PE file (ECMA-335 II.25). */
#pragma once
#include "runtime/metadata/tables.h"

enum { CLI_IL_ONLY = 1, CLI_32_BIT = 2, CLI_32_BIT_PREFERRED = 0x20000 };

typedef struct {
    blob_t file, sections;
    blob_t resources, debug_directory;
    token_t entry_point; /* 0 in a library */
    uint32_t flags;      /* of the CLI header */
    uint16_t machine;
    bool is_64_bit;
    metadata_t metadata;
} image_t;

/* `file` must outlive the image. Returns NULL, or what is wrong with the file. */
const char *image_open(image_t *image, blob_t file);

/* From a relative virtual address to the end of its section's data; overrun if there is none. */
blob_t image_at(const image_t *image, uint32_t rva);

/* All the data of the section that holds that address; empty unless the section is writable. */
blob_t image_writable_section(const image_t *image, uint32_t rva);

typedef enum {
    CLAUSE_CATCH = 0,
    CLAUSE_FILTER = 1,
    CLAUSE_FINALLY = 2,
    CLAUSE_FAULT = 4,
} clause_kind_t;

/* A protected block and its handler, in IL offsets. */
typedef struct {
    clause_kind_t kind;
    uint32_t try_start, try_end, handler_start, handler_end;
    uint32_t class_or_filter; /* the token of a catch's type, or where a filter starts */
} il_clause_t;

typedef struct {
    blob_t code;
    token_t locals; /* a StandAloneSig, or 0 */
    uint32_t max_stack;
    uint32_t clause_count;
    blob_t clauses;
    bool fat_clauses;
} method_header_t;

/* Returns false if the body at `rva` is malformed (II.25.4). */
bool image_method_header(const image_t *image, uint32_t rva, method_header_t *header);
il_clause_t method_header_clause(const method_header_t *header, uint32_t index);
