#include "runtime/metadata/tables.h"

#include <glib.h>

/* What a column holds. 0 ends a table's list. */
enum {
    U16 = 1,
    U32,
    STRING,
    GUID,
    BLOB,
    /* Coded indexes (II.24.2.6): a row, above a tag that picks one of several tables. */
    TYPE_DEF_OR_REF,
    HAS_CONSTANT,
    HAS_ATTRIBUTE,
    HAS_MARSHAL,
    HAS_SECURITY,
    MEMBER_PARENT,
    HAS_SEMANTICS,
    METHOD_DEF_OR_REF,
    MEMBER_FORWARDED,
    IMPLEMENTATION,
    ATTRIBUTE_TYPE,
    RESOLUTION_SCOPE,
    TYPE_OR_METHOD,
    HAS_DEBUG_DATA,
    FIRST_ROW_KIND,
};
#define ROW(table) (FIRST_ROW_KIND + TABLE_##table)

enum { NO_TABLE = TABLE_COUNT - 1, METADATA_SIGNATURE = 0x424A5342 /* "BSJB" */ };

typedef struct {
    uint8_t tag_bits, count, tables[27];
} coded_index_t;

#define ATTRIBUTED_TABLES                                                                         \
    TABLE_METHOD, TABLE_FIELD, TABLE_TYPE_REF, TABLE_TYPE_DEF, TABLE_PARAM, TABLE_INTERFACE_IMPL, \
        TABLE_MEMBER_REF, TABLE_MODULE, TABLE_DECL_SECURITY, TABLE_PROPERTY, TABLE_EVENT,         \
        TABLE_SIGNATURE, TABLE_MODULE_REF, TABLE_TYPE_SPEC, TABLE_ASSEMBLY, TABLE_ASSEMBLY_REF,   \
        TABLE_FILE, TABLE_EXPORTED_TYPE, TABLE_MANIFEST_RESOURCE, TABLE_GENERIC_PARAM,            \
        TABLE_GENERIC_CONSTRAINT, TABLE_METHOD_SPEC

static const coded_index_t CODED[FIRST_ROW_KIND] = {
    [TYPE_DEF_OR_REF] = {2, 3, {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_TYPE_SPEC}},
    [HAS_CONSTANT] = {2, 3, {TABLE_FIELD, TABLE_PARAM, TABLE_PROPERTY}},
    // clang-format off
    [HAS_ATTRIBUTE] = {5, 22, {ATTRIBUTED_TABLES}},
    [HAS_DEBUG_DATA] = {5, 27, {ATTRIBUTED_TABLES, TABLE_DOCUMENT, TABLE_LOCAL_SCOPE,
                                TABLE_LOCAL_VARIABLE, TABLE_LOCAL_CONSTANT, TABLE_IMPORT_SCOPE}},
    // clang-format on
    [HAS_MARSHAL] = {1, 2, {TABLE_FIELD, TABLE_PARAM}},
    [HAS_SECURITY] = {2, 3, {TABLE_TYPE_DEF, TABLE_METHOD, TABLE_ASSEMBLY}},
    [MEMBER_PARENT] =
        {3, 5, {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_MODULE_REF, TABLE_METHOD, TABLE_TYPE_SPEC}},
    [HAS_SEMANTICS] = {1, 2, {TABLE_EVENT, TABLE_PROPERTY}},
    [METHOD_DEF_OR_REF] = {1, 2, {TABLE_METHOD, TABLE_MEMBER_REF}},
    [MEMBER_FORWARDED] = {1, 2, {TABLE_FIELD, TABLE_METHOD}},
    [IMPLEMENTATION] = {2, 3, {TABLE_FILE, TABLE_ASSEMBLY_REF, TABLE_EXPORTED_TYPE}},
    [ATTRIBUTE_TYPE] = {3, 4, {NO_TABLE, NO_TABLE, TABLE_METHOD, TABLE_MEMBER_REF}},
    [RESOLUTION_SCOPE] = {2,
                          4,
                          {TABLE_MODULE, TABLE_MODULE_REF, TABLE_ASSEMBLY_REF, TABLE_TYPE_REF}},
    [TYPE_OR_METHOD] = {1, 2, {TABLE_TYPE_DEF, TABLE_METHOD}},
};

static const uint8_t SCHEMA[TABLE_COUNT][COLUMNS_PER_TABLE] = {
    [TABLE_MODULE] = {U16, STRING, GUID, GUID, GUID},
    [TABLE_TYPE_REF] = {RESOLUTION_SCOPE, STRING, STRING},
    [TABLE_TYPE_DEF] = {U32, STRING, STRING, TYPE_DEF_OR_REF, ROW(FIELD), ROW(METHOD)},
    [TABLE_FIELD] = {U16, STRING, BLOB},
    [TABLE_METHOD] = {U32, U16, U16, STRING, BLOB, ROW(PARAM)},
    [TABLE_PARAM] = {U16, U16, STRING},
    [TABLE_INTERFACE_IMPL] = {ROW(TYPE_DEF), TYPE_DEF_OR_REF},
    [TABLE_MEMBER_REF] = {MEMBER_PARENT, STRING, BLOB},
    [TABLE_CONSTANT] = {U16, HAS_CONSTANT, BLOB},
    [TABLE_CUSTOM_ATTRIBUTE] = {HAS_ATTRIBUTE, ATTRIBUTE_TYPE, BLOB},
    [TABLE_FIELD_MARSHAL] = {HAS_MARSHAL, BLOB},
    [TABLE_DECL_SECURITY] = {U16, HAS_SECURITY, BLOB},
    [TABLE_CLASS_LAYOUT] = {U16, U32, ROW(TYPE_DEF)},
    [TABLE_FIELD_LAYOUT] = {U32, ROW(FIELD)},
    [TABLE_SIGNATURE] = {BLOB},
    [TABLE_EVENT_MAP] = {ROW(TYPE_DEF), ROW(EVENT)},
    [TABLE_EVENT] = {U16, STRING, TYPE_DEF_OR_REF},
    [TABLE_PROPERTY_MAP] = {ROW(TYPE_DEF), ROW(PROPERTY)},
    [TABLE_PROPERTY] = {U16, STRING, BLOB},
    [TABLE_METHOD_SEMANTICS] = {U16, ROW(METHOD), HAS_SEMANTICS},
    [TABLE_METHOD_IMPL] = {ROW(TYPE_DEF), METHOD_DEF_OR_REF, METHOD_DEF_OR_REF},
    [TABLE_MODULE_REF] = {STRING},
    [TABLE_TYPE_SPEC] = {BLOB},
    [TABLE_IMPL_MAP] = {U16, MEMBER_FORWARDED, STRING, ROW(MODULE_REF)},
    [TABLE_FIELD_RVA] = {U32, ROW(FIELD)},
    [TABLE_ASSEMBLY] = {U32, U16, U16, U16, U16, U32, BLOB, STRING, STRING},
    [TABLE_ASSEMBLY_PROCESSOR] = {U32},
    [TABLE_ASSEMBLY_OS] = {U32, U32, U32},
    [TABLE_ASSEMBLY_REF] = {U16, U16, U16, U16, U32, BLOB, STRING, STRING, BLOB},
    [TABLE_ASSEMBLY_REF_PROCESSOR] = {U32, ROW(ASSEMBLY_REF)},
    [TABLE_ASSEMBLY_REF_OS] = {U32, U32, U32, ROW(ASSEMBLY_REF)},
    [TABLE_FILE] = {U32, STRING, BLOB},
    [TABLE_EXPORTED_TYPE] = {U32, U32, STRING, STRING, IMPLEMENTATION},
    [TABLE_MANIFEST_RESOURCE] = {U32, U32, STRING, IMPLEMENTATION},
    [TABLE_NESTED_CLASS] = {ROW(TYPE_DEF), ROW(TYPE_DEF)},
    [TABLE_GENERIC_PARAM] = {U16, U16, TYPE_OR_METHOD, STRING},
    [TABLE_METHOD_SPEC] = {METHOD_DEF_OR_REF, BLOB},
    [TABLE_GENERIC_CONSTRAINT] = {ROW(GENERIC_PARAM), TYPE_DEF_OR_REF},
    [TABLE_DOCUMENT] = {BLOB, GUID, BLOB, GUID},
    [TABLE_METHOD_DEBUG] = {ROW(DOCUMENT), BLOB},
    [TABLE_LOCAL_SCOPE] = {ROW(METHOD), ROW(IMPORT_SCOPE), ROW(LOCAL_VARIABLE), ROW(LOCAL_CONSTANT),
                           U32, U32},
    [TABLE_LOCAL_VARIABLE] = {U16, U16, STRING},
    [TABLE_LOCAL_CONSTANT] = {STRING, BLOB},
    [TABLE_IMPORT_SCOPE] = {ROW(IMPORT_SCOPE), BLOB},
    [TABLE_STATE_MACHINE] = {ROW(METHOD), ROW(METHOD)},
    [TABLE_CUSTOM_DEBUG] = {HAS_DEBUG_DATA, GUID, BLOB},
};

static table_t column_table(column_t column) {
    return (table_t)(column / COLUMNS_PER_TABLE);
}

static unsigned column_kind(column_t column) {
    return SCHEMA[column_table(column)][column % COLUMNS_PER_TABLE];
}

static uint8_t column_width(const metadata_t *metadata, unsigned kind, unsigned wide_heaps) {
    if (kind <= U32)
        return kind == U16 ? 2 : 4;
    if (kind <= BLOB)
        return wide_heaps >> (kind - STRING) & 1 ? 4 : 2;
    if (kind >= FIRST_ROW_KIND)
        return metadata->tables[kind - FIRST_ROW_KIND].rows > 0xFFFF ? 4 : 2;
    const coded_index_t *coded = &CODED[kind];
    for (unsigned i = 0; i < coded->count; i++)
        if (metadata->tables[coded->tables[i]].rows >> (16 - coded->tag_bits))
            return 4;
    return 2;
}

/* The #~ stream (II.24.2.6): a header, each present table's number of rows, and then the rows. */
static const char *open_tables(metadata_t *metadata, blob_t stream) {
    blob_take(&stream, 4);
    metadata->schema_version = (uint32_t)blob_u8(&stream) << 16;
    metadata->schema_version |= blob_u8(&stream);
    unsigned wide_heaps = blob_u8(&stream);
    blob_take(&stream, 1);
    uint64_t present = blob_number(&stream, 8);
    blob_take(&stream, 8); /* which tables are sorted */
    /* A PDB lists the sizes of its assembly's tables, which decide how wide its own columns are. */
    blob_t sizes = blob_from(metadata->pdb, 24); /* past its id and its entry point */
    uint64_t elsewhere = blob_number(&sizes, 8);
    for (unsigned i = 0; i < TABLE_COUNT; i++) {
        if (elsewhere >> i & 1)
            metadata->tables[i].rows = blob_u32(&sizes);
        if (!(present >> i & 1))
            continue;
        metadata->tables[i].rows = blob_u32(&stream);
        if (metadata->tables[i].rows && !SCHEMA[i][0])
            return "its metadata has a table of an unknown kind";
    }
    for (unsigned i = 0; i < TABLE_COUNT; i++) {
        metadata_table_t *table = &metadata->tables[i];
        for (unsigned column = 0; SCHEMA[i][column]; column++) {
            table->offsets[column] = (uint8_t)table->row_size;
            table->widths[column] = column_width(metadata, SCHEMA[i][column], wide_heaps);
            table->row_size += table->widths[column];
        }
    }
    for (unsigned i = 0; i < TABLE_COUNT; i++) {
        metadata_table_t *table = &metadata->tables[i];
        if (!(present >> i & 1))
            table->rows = 0;
        table->data = blob_take(&stream, (uint64_t)table->rows * table->row_size).data;
    }
    return stream.overrun ? "its metadata tables are cut short" : NULL;
}

/* A stream's name ends with a zero, and is padded to whole words. */
static const char *read_stream_name(blob_t *header) {
    const char *name = (const char *)header->data;
    size_t length = header->size ? strnlen(name, header->size) : 0;
    return blob_take(header, (length + 4) & ~3U).overrun ? "" : name;
}

const char *metadata_open(metadata_t *metadata, blob_t root) {
    *metadata = (metadata_t){0};
    blob_t header = root;
    blob_t tables = {0};
    if (blob_u32(&header) != METADATA_SIGNATURE)
        return "it has no metadata signature";
    blob_take(&header, 8);
    metadata->version = blob_take(&header, blob_u32(&header));
    blob_take(&header, 2);
    for (unsigned count = blob_u16(&header); count > 0; count--) {
        uint32_t offset = blob_u32(&header);
        blob_t stream = blob_slice(root, offset, blob_u32(&header));
        const char *name = read_stream_name(&header);
        if (stream.overrun || header.overrun)
            return "its metadata is cut short";
        if (!strcmp(name, "#~"))
            tables = stream;
        else if (!strcmp(name, "#Strings"))
            metadata->strings = stream;
        else if (!strcmp(name, "#US"))
            metadata->user_strings = stream;
        else if (!strcmp(name, "#Blob"))
            metadata->blobs = stream;
        else if (!strcmp(name, "#GUID"))
            metadata->guids = stream;
        else if (!strcmp(name, "#Pdb"))
            metadata->pdb = stream;
    }
    if (!tables.size)
        return "it has no metadata tables";
    if (metadata->strings.size && metadata->strings.data[metadata->strings.size - 1])
        return "its string heap does not end";
    return open_tables(metadata, tables);
}

bool metadata_has(const metadata_t *metadata, token_t token) {
    return token_table(token) < TABLE_COUNT &&
           token_row(token) - 1 < metadata_rows(metadata, token_table(token));
}

static uint32_t raw_value(const metadata_t *metadata, column_t column, uint32_t row) {
    const metadata_table_t *table = &metadata->tables[column_table(column)];
    if (row - 1 >= table->rows)
        return 0;
    unsigned index = column % COLUMNS_PER_TABLE;
    const uint8_t *cell = table->data + (size_t)(row - 1) * table->row_size + table->offsets[index];
    uint32_t low = cell[0] | (uint32_t)cell[1] << 8;
    return table->widths[index] == 2 ? low
                                     : low | (uint32_t)cell[2] << 16 | (uint32_t)cell[3] << 24;
}

static token_t decode(unsigned kind, uint32_t raw) {
    if (kind >= FIRST_ROW_KIND)
        return token_make(kind - FIRST_ROW_KIND, raw);
    const coded_index_t *coded = &CODED[kind];
    unsigned tag = raw & ((1U << coded->tag_bits) - 1);
    return token_make(tag < coded->count ? coded->tables[tag] : NO_TABLE, raw >> coded->tag_bits);
}

static uint32_t encode(unsigned kind, token_t token) {
    if (kind >= FIRST_ROW_KIND)
        return token_row(token);
    const coded_index_t *coded = &CODED[kind];
    for (unsigned tag = 0; tag < coded->count; tag++)
        if (coded->tables[tag] == token_table(token))
            return token_row(token) << coded->tag_bits | tag;
    return UINT32_MAX - 1;
}

uint32_t metadata_value(const metadata_t *metadata, column_t column, uint32_t row) {
    uint32_t raw = raw_value(metadata, column, row);
    return column_kind(column) <= BLOB ? raw : decode(column_kind(column), raw);
}

const char *metadata_string(const metadata_t *metadata, column_t column, uint32_t row) {
    uint32_t offset = raw_value(metadata, column, row);
    return offset < metadata->strings.size ? (const char *)metadata->strings.data + offset : "";
}

blob_t metadata_blob(const metadata_t *metadata, column_t column, uint32_t row) {
    return blob_heap_entry(metadata->blobs, raw_value(metadata, column, row));
}

blob_t metadata_guid(const metadata_t *metadata, column_t column, uint32_t row) {
    uint64_t index = raw_value(metadata, column, row) - 1;
    return blob_slice(metadata->guids, index * GUID_BYTES, GUID_BYTES);
}

blob_t metadata_user_string(const metadata_t *metadata, token_t token) {
    blob_t text = blob_heap_entry(metadata->user_strings, token_row(token));
    text.size &= ~1U; /* the odd byte is a flag */
    return text;
}

/* The first row whose column is at least `raw`. */
static uint32_t lower_bound(const metadata_t *metadata, column_t column, uint32_t raw) {
    uint32_t low = 1;
    uint32_t high = metadata_rows(metadata, column_table(column)) + 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (raw_value(metadata, column, middle) < raw)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rows_t metadata_find(const metadata_t *metadata, column_t column, token_t key) {
    uint32_t raw = encode(column_kind(column), key);
    uint32_t first = lower_bound(metadata, column, raw);
    rows_t rows = {first, first};
    while (rows.end <= metadata_rows(metadata, column_table(column)) &&
           raw_value(metadata, column, rows.end) == raw)
        rows.end++;
    return rows;
}

uint32_t metadata_find_one(const metadata_t *metadata, column_t column, token_t key) {
    rows_t rows = metadata_find(metadata, column, key);
    return rows.first < rows.end ? rows.first : 0;
}

rows_t metadata_list(const metadata_t *metadata, column_t column, uint32_t row) {
    uint32_t limit = metadata_rows(metadata, column_kind(column) - FIRST_ROW_KIND) + 1;
    bool last = row >= metadata_rows(metadata, column_table(column));
    uint32_t first = raw_value(metadata, column, row);
    uint32_t end = last ? limit : raw_value(metadata, column, row + 1);
    end = MIN(end, limit);
    return first && first <= end ? (rows_t){first, end} : (rows_t){0, 0};
}

uint32_t metadata_list_owner(const metadata_t *metadata, column_t column, uint32_t member) {
    uint32_t owner = lower_bound(metadata, column, member + 1) - 1;
    rows_t rows = metadata_list(metadata, column, owner);
    return member >= rows.first && member < rows.end ? owner : 0;
}

token_t metadata_read_type_token(blob_t *signature) {
    return decode(TYPE_DEF_OR_REF, blob_compressed(signature));
}

bool metadata_type_name(const metadata_t *metadata, token_t type, const char **space,
                        const char **name) {
    bool defined = token_table(type) == TABLE_TYPE_DEF;
    if ((!defined && token_table(type) != TABLE_TYPE_REF) || !metadata_has(metadata, type))
        return false;
    uint32_t row = token_row(type);
    *space = metadata_string(metadata, defined ? TYPE_DEF_NAMESPACE : TYPE_REF_NAMESPACE, row);
    *name = metadata_string(metadata, defined ? TYPE_DEF_NAME : TYPE_REF_NAME, row);
    return true;
}

static token_t attribute_type(const metadata_t *metadata, uint32_t row) {
    token_t constructor = metadata_value(metadata, ATTRIBUTE_CONSTRUCTOR, row);
    if (token_table(constructor) == TABLE_MEMBER_REF)
        return metadata_value(metadata, MEMBER_REF_CLASS, token_row(constructor));
    return token_make(TABLE_TYPE_DEF,
                      metadata_list_owner(metadata, TYPE_DEF_METHODS, token_row(constructor)));
}

uint32_t metadata_find_attribute(const metadata_t *metadata, token_t parent, const char *space,
                                 const char *name) {
    rows_t rows = metadata_find(metadata, ATTRIBUTE_PARENT, parent);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const char *found_space = NULL;
        const char *found_name = NULL;
        if (metadata_type_name(metadata, attribute_type(metadata, row), &found_space,
                               &found_name) &&
            !strcmp(found_name, name) && !strcmp(found_space, space))
            return row;
    }
    return 0;
}
