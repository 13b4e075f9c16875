/* symbols/pdb.c: Portable PDB 1.0, which Roslyn writes: ECMA-335 metadata with more tables. */
#include <gio/gio.h>

#include "runtime/symbols/formats.h"

enum { DEBUG_ENTRY_BYTES = 28, DEBUG_CODEVIEW = 2, DEBUG_EMBEDDED_PDB = 17 };
enum { MAX_DEFLATE_RATIO = 1032, MAX_EMBEDDED_BYTES = 256 << 20 };
enum { LOCAL_IS_HIDDEN = 1 };

/* The data of the image's first debug entry of that kind, past its signature; or overrun. */
static blob_t debug_entry(const image_t *image, uint32_t kind, uint32_t *stamp) {
    for (blob_t entries = image->debug_directory; entries.size >= DEBUG_ENTRY_BYTES;) {
        blob_t entry = blob_from(blob_take(&entries, DEBUG_ENTRY_BYTES), 4);
        *stamp = blob_u32(&entry);
        blob_take(&entry, 4);
        if (blob_u32(&entry) != kind)
            continue;
        uint32_t size = blob_u32(&entry);
        blob_take(&entry, 4);
        return blob_from(blob_slice(image->file, blob_u32(&entry), size), 4);
    }
    return (blob_t){.overrun = true};
}

GBytes *pdb_embedded(const image_t *image) {
    uint32_t stamp = 0;
    blob_t packed = debug_entry(image, DEBUG_EMBEDDED_PDB, &stamp);
    uint32_t size = blob_u32(&packed);
    if (!size || !packed.size || size > MAX_EMBEDDED_BYTES ||
        size / MAX_DEFLATE_RATIO > packed.size)
        return NULL;
    g_autoptr(GZlibDecompressor) inflater = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_RAW);
    g_autofree void *bytes = g_try_malloc(size);
    if (!bytes)
        return NULL;
    gsize used = 0;
    gsize made = 0;
    if (g_converter_convert(G_CONVERTER(inflater), packed.data, packed.size, bytes, size,
                            G_CONVERTER_INPUT_AT_END, &used, &made, NULL) != G_CONVERTER_FINISHED)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), made);
}

/* A PDB's id is the GUID and the stamp of its image's CodeView entry. */
bool pdb_open(metadata_t *pdb, blob_t file, const image_t *image) {
    uint32_t stamp = 0;
    blob_t wanted = blob_slice(debug_entry(image, DEBUG_CODEVIEW, &stamp), 0, GUID_BYTES);
    if (wanted.overrun || metadata_open(pdb, file))
        return false;
    blob_t id = pdb->pdb;
    blob_t guid = blob_take(&id, GUID_BYTES);
    return blob_u32(&id) == stamp && !id.overrun && !memcmp(guid.data, wanted.data, GUID_BYTES);
}

/* The name is a separator, which may be 0 for none, and then the blob of each part. */
static const char *document_name(const metadata_t *pdb, uint32_t row, symbol_sink_t *sink) {
    if (!metadata_has(pdb, token_make(TABLE_DOCUMENT, row)))
        return NULL;
    blob_t parts = metadata_blob(pdb, DOCUMENT_NAME, row);
    char separator = (char)blob_u8(&parts);
    g_autoptr(GString) name = g_string_new(NULL);
    for (unsigned count = 0; parts.size; count++) {
        blob_t part = blob_heap_entry(pdb->blobs, blob_compressed(&parts));
        if (part.overrun || count + name->len + part.size > MAX_TEXT_BYTES)
            return NULL;
        if (count && separator)
            g_string_append_c(name, separator);
        g_string_append_len(name, (const char *)part.data, part.size);
    }
    return symbol_text(sink, (blob_t){(uint8_t *)name->str, (uint32_t)name->len, parts.overrun});
}

/* A compressed signed integer (ECMA-335 II.23.2), whose sign is rotated into its lowest bit. */
static uint32_t read_signed(blob_t *blob) {
    /* By the first two bits, which say whether it has 7, 14 or 29. */
    static const uint32_t SIGNS[] = {1U << 6, 1U << 6, 1U << 13, 1U << 28};
    uint32_t sign = SIGNS[blob_peek(blob) >> 6];
    uint32_t rotated = blob_compressed(blob);
    return (rotated >> 1) - (rotated & 1 ? sign : 0);
}

/* Each record holds differences: from the last offset, and from the last start that is not hidden.
 * One that does not advance changes the document. */
static bool read_points(const metadata_t *pdb, uint32_t row, symbol_sink_t *sink) {
    blob_t records = metadata_blob(pdb, METHOD_DEBUG_POINTS, row);
    if (!records.size)
        return true;
    blob_compressed(&records); /* the signature of its locals */
    uint32_t document = token_row(metadata_value(pdb, METHOD_DEBUG_DOCUMENT, row));
    sequence_point_t last = {
        .file = document_name(pdb, document ? document : blob_compressed(&records), sink)};
    for (bool has_start = false; records.size;) {
        uint32_t advance = blob_compressed(&records);
        if (!advance && sink->points->len) {
            last.file = document_name(pdb, blob_compressed(&records), sink);
            continue;
        }
        last.il_offset += advance;
        uint32_t lines = blob_compressed(&records);
        uint32_t columns = lines ? read_signed(&records) : blob_compressed(&records);
        sequence_point_t point = {.il_offset = last.il_offset, .file = last.file, .hidden = true};
        if (lines || columns) {
            last.line += has_start ? read_signed(&records) : blob_compressed(&records);
            last.column += has_start ? read_signed(&records) : blob_compressed(&records);
            last.end_line = last.line + lines;
            last.end_column = last.column + columns;
            has_start = true;
            point = last;
        }
        g_array_append_val(sink->points, point);
    }
    return !records.overrun;
}

bool pdb_read(const metadata_t *pdb, uint32_t row, symbol_sink_t *sink) {
    rows_t scopes = metadata_find(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, row));
    for (uint32_t scope = scopes.first; scope < scopes.end; scope++) {
        local_name_t local = {.start = metadata_value(pdb, LOCAL_SCOPE_START, scope)};
        local.end = local.start + metadata_value(pdb, LOCAL_SCOPE_LENGTH, scope);
        rows_t variables = metadata_list(pdb, LOCAL_SCOPE_VARIABLES, scope);
        for (uint32_t variable = variables.first; variable < variables.end; variable++) {
            const char *name = metadata_string(pdb, LOCAL_VARIABLE_NAME, variable);
            local.index = metadata_value(pdb, LOCAL_VARIABLE_INDEX, variable);
            local.name = symbol_text(sink, (blob_t){(const uint8_t *)name, strlen(name), false});
            if (!local.name || sink->locals->len > UINT16_MAX)
                return false;
            if (!(metadata_value(pdb, LOCAL_VARIABLE_FLAGS, variable) & LOCAL_IS_HIDDEN))
                g_array_append_val(sink->locals, local);
        }
    }
    return read_points(pdb, row, sink);
}
