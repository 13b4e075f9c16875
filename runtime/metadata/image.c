#include "runtime/metadata/image.h"

enum {
    DOS_SIGNATURE = 0x5A4D, /* "MZ" */
    DOS_HEADER_BYTES = 0x40,
    PE_OFFSET_AT = 0x3C,
    PE_SIGNATURE = 0x4550, /* "PE\0\0" */
    SECTION_BYTES = 40,
    DIRECTORY_BYTES = 8,
    PE32_DIRECTORIES_AT = 96, /* in the optional header */
    PE32_PLUS_DIRECTORIES_AT = 112,
    DEBUG_DIRECTORY = 6,
    CLI_DIRECTORY = 14,
    PE32_PLUS_MAGIC = 0x20B,
    CLI_NATIVE_ENTRY_POINT = 0x10,
    SMALL_CLAUSE_BYTES = 12,
    FAT_CLAUSE_BYTES = 24,
};

/* Reads one entry of the section table. */
static blob_t next_section(const image_t *image, blob_t *table, uint32_t *rva) {
    blob_t entry = blob_from(blob_take(table, SECTION_BYTES), 12); /* its name and full size */
    *rva = blob_u32(&entry);
    uint32_t size = blob_u32(&entry);
    return blob_slice(image->file, blob_u32(&entry), size);
}

blob_t image_at(const image_t *image, uint32_t rva) {
    for (blob_t table = image->sections; table.size;) {
        uint32_t start = 0;
        blob_t data = next_section(image, &table, &start);
        if (rva - start < data.size)
            return blob_from(data, rva - start);
    }
    return (blob_t){.overrun = true};
}

blob_t image_writable_section(const image_t *image, uint32_t rva) {
    enum { FLAGS_AT = 36, WRITABLE_BIT = 31 };
    for (blob_t table = image->sections; table.size;) {
        blob_t flags = blob_from(table, FLAGS_AT);
        uint32_t start = 0;
        blob_t data = next_section(image, &table, &start);
        if (rva - start < data.size)
            return blob_u32(&flags) >> WRITABLE_BIT ? data : (blob_t){0};
    }
    return (blob_t){0};
}

/* Reads an address and a size. */
static blob_t read_directory(const image_t *image, blob_t *from) {
    blob_t data = image_at(image, blob_u32(from));
    return blob_take(&data, blob_u32(from));
}

static blob_t data_directory(const image_t *image, blob_t optional_header, unsigned index) {
    unsigned first = image->is_64_bit ? PE32_PLUS_DIRECTORIES_AT : PE32_DIRECTORIES_AT;
    blob_t entry = blob_from(optional_header, first + DIRECTORY_BYTES * index);
    return read_directory(image, &entry);
}

const char *image_open(image_t *image, blob_t file) {
    *image = (image_t){.file = file};
    blob_t cursor = file;
    if (blob_u16(&cursor) != DOS_SIGNATURE)
        return file.size ? "it is not a .NET assembly" : "it is empty";
    cursor = blob_from(file, PE_OFFSET_AT);
    cursor = blob_from(file, blob_u32(&cursor));
    uint32_t signature = blob_u32(&cursor);
    image->machine = blob_u16(&cursor);
    unsigned section_count = blob_u16(&cursor);
    blob_take(&cursor, 12); /* the time stamp, and the symbol table */
    unsigned optional_size = blob_u16(&cursor);
    blob_take(&cursor, 2); /* the characteristics */
    blob_t optional_header = blob_take(&cursor, optional_size);
    blob_t magic = optional_header;
    image->is_64_bit = blob_u16(&magic) == PE32_PLUS_MAGIC;
    image->sections = blob_take(&cursor, (uint64_t)section_count * SECTION_BYTES);
    if (cursor.overrun || file.size < DOS_HEADER_BYTES)
        return "it is truncated, within its headers";
    if (signature != PE_SIGNATURE)
        return "it is not a .NET assembly";
    for (blob_t table = image->sections; table.size;) {
        uint32_t start = 0;
        if (next_section(image, &table, &start).overrun)
            return "it is truncated: a section runs past the end of the file";
    }

    /* II.25.3.3, past its size and the runtime's version. */
    blob_t cli = blob_from(data_directory(image, optional_header, CLI_DIRECTORY), 8);
    blob_t root = read_directory(image, &cli);
    image->flags = blob_u32(&cli);
    image->entry_point = blob_u32(&cli);
    image->resources = read_directory(image, &cli);
    image->debug_directory = data_directory(image, optional_header, DEBUG_DIRECTORY);
    if (cli.overrun || image->flags & CLI_NATIVE_ENTRY_POINT)
        return "it is a native Windows program, not a .NET assembly";
    return metadata_open(&image->metadata, root);
}

/*   tiny   1 byte:    code size << 2 | TINY
 *   fat    2 bytes:   words in the header << 12 | flags | FAT
 *          2, 4, 4:   max stack, code size, token of the locals
 *
 * The code follows, and then on a word's edge the clauses, under their size << 8 | flags. */
bool image_method_header(const image_t *image, uint32_t rva, method_header_t *header) {
    enum { TINY = 2, FAT = 3, MORE_SECTIONS = 8, FAT_SECTION = 0x40 };
    blob_t body = image_at(image, rva);
    *header = (method_header_t){.max_stack = 8};
    if ((blob_peek(&body) & 3) == TINY) {
        header->code = blob_take(&body, blob_u8(&body) >> 2);
        return !body.overrun;
    }
    blob_t fields = body;
    unsigned flags = blob_u16(&fields);
    header->max_stack = blob_u16(&fields);
    uint32_t code_size = blob_u32(&fields);
    header->locals = blob_u32(&fields);
    blob_take(&body, (flags >> 12) * 4ULL);
    header->code = blob_take(&body, code_size);
    if (flags & MORE_SECTIONS) {
        blob_take(&body, -(rva + code_size) & 3);
        uint32_t section = blob_u32(&body);
        header->fat_clauses = section & FAT_SECTION;
        uint32_t size = header->fat_clauses ? section >> 8 : section >> 8 & 0xFF;
        uint32_t clause_bytes = header->fat_clauses ? FAT_CLAUSE_BYTES : SMALL_CLAUSE_BYTES;
        header->clause_count = size / clause_bytes;
        header->clauses = blob_take(&body, (uint64_t)header->clause_count * clause_bytes);
    }
    return (flags & 3) == FAT && !fields.overrun && !body.overrun;
}

il_clause_t method_header_clause(const method_header_t *header, uint32_t index) {
    bool fat = header->fat_clauses;
    blob_t row =
        blob_from(header->clauses, (uint64_t)index * (fat ? FAT_CLAUSE_BYTES : SMALL_CLAUSE_BYTES));
    il_clause_t clause = {.kind = (clause_kind_t)blob_number(&row, fat ? 4 : 2)};
    clause.try_start = (uint32_t)blob_number(&row, fat ? 4 : 2);
    clause.try_end = clause.try_start + (uint32_t)blob_number(&row, fat ? 4 : 1);
    clause.handler_start = (uint32_t)blob_number(&row, fat ? 4 : 2);
    clause.handler_end = clause.handler_start + (uint32_t)blob_number(&row, fat ? 4 : 1);
    clause.class_or_filter = blob_u32(&row);
    return clause;
}
