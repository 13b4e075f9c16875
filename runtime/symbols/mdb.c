/* symbols/mdb.c: version 50 of Mono's symbol file, which mcs and ilasm write.
 *
 *     header   magic, version, the module's MVID, and where the tables are
 *     sources  { index, offset of the name }
 *     methods  { token, offset of its data, offset of its line program }, by token
 *
 * A line program is a subset of DWARF 2's, followed by each row's column and then by its end. */
#include "runtime/symbols/formats.h"

#define MAGIC 0x45E82623FD7FA614ULL

enum { VERSION = 50, SOURCE_BYTES = 8, METHOD_BYTES = 12, NO_END = 0xFFFFFF };
enum { HAS_COLUMNS = 2, HAS_ENDS = 4, BLOCK_HAS_EXTENSION = 0x40 };
enum { EXTENDED, COPY, ADVANCE_OFFSET, ADVANCE_LINE, SET_FILE, ADVANCE_OFFSET_BY_MOST = 8 };
enum { END_OF_PROGRAM = 1, TOGGLE_HIDDEN = 0x40 };

/* Seven bits a byte, lowest first. A negative number is written as its 32 bits. */
static uint32_t read_number(blob_t *blob) {
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = blob_u8(blob);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

/* A column that is not known is -1. */
static uint32_t read_column(blob_t *blob) {
    uint32_t column = read_number(blob);
    return column > INT32_MAX ? 0 : column;
}

static const char *read_text(symbol_sink_t *sink, blob_t *blob) {
    return symbol_text(sink, blob_take(blob, read_number(blob)));
}

/* Reads a count, an offset and a size. */
static blob_t read_table(blob_t file, blob_t *header) {
    blob_take(header, 4);
    uint32_t offset = blob_u32(header);
    return blob_slice(file, offset, blob_u32(header));
}

bool mdb_open(mdb_t *mdb, blob_t file, const image_t *image) {
    blob_t header = file;
    if (blob_number(&header, 8) != MAGIC || blob_number(&header, 8) != VERSION)
        return false;
    blob_t owner = blob_take(&header, GUID_BYTES);
    blob_t mvid = metadata_guid(&image->metadata, MODULE_MVID, 1);
    blob_take(&header, 24); /* the sizes, and the compile units */
    mdb->file = file;
    mdb->sources = read_table(file, &header);
    mdb->methods = read_table(file, &header);
    blob_take(&header, 16); /* the types, and the anonymous scopes */
    mdb->line_base = (int32_t)blob_u32(&header);
    mdb->line_range = blob_u32(&header);
    mdb->opcode_base = blob_u32(&header);
    return !header.overrun && !mvid.overrun && !memcmp(owner.data, mvid.data, GUID_BYTES) &&
           mdb->line_range;
}

static const char *source_name(const mdb_t *mdb, uint32_t index, symbol_sink_t *sink) {
    blob_t entry = blob_from(mdb->sources, (uint64_t)(index - 1) * SOURCE_BYTES + 4);
    blob_t name = blob_from(mdb->file, blob_u32(&entry));
    return entry.overrun ? NULL : read_text(sink, &name);
}

static bool run_line_program(const mdb_t *mdb, blob_t *program, symbol_sink_t *sink) {
    sequence_point_t point = {.file = source_name(mdb, 1, sink), .line = 1};
    while (!program->overrun) {
        uint32_t opcode = blob_u8(program);
        if (opcode >= mdb->opcode_base) {
            opcode -= mdb->opcode_base;
            point.il_offset += opcode / mdb->line_range;
            point.line += (uint32_t)mdb->line_base + opcode % mdb->line_range;
            opcode = COPY;
        }
        switch (opcode) {
        case COPY: g_array_append_val(sink->points, point); break;
        case ADVANCE_OFFSET: point.il_offset += read_number(program); break;
        case ADVANCE_LINE: point.line += read_number(program); break;
        case SET_FILE: point.file = source_name(mdb, read_number(program), sink); break;
        case ADVANCE_OFFSET_BY_MOST:
            point.il_offset += (255 - mdb->opcode_base) / mdb->line_range;
            break;
        case EXTENDED: {
            blob_t extension = blob_take(program, blob_u8(program));
            if (blob_peek(&extension) == END_OF_PROGRAM)
                return true;
            point.hidden ^= blob_peek(&extension) == TOGGLE_HIDDEN;
            break;
        }
        default: return false;
        }
    }
    return false;
}

static bool read_points(const mdb_t *mdb, blob_t program, uint32_t flags, symbol_sink_t *sink) {
    if (!run_line_program(mdb, &program, sink))
        return false;
    sequence_point_t *points = (sequence_point_t *)sink->points->data;
    for (guint i = 0; i < sink->points->len; i++) {
        if (flags & HAS_COLUMNS && points[i].line <= INT32_MAX)
            points[i].column = read_column(&program);
        points[i].hidden |= points[i].line - 1 >= INT32_MAX;
    }
    for (guint i = 0; flags & HAS_ENDS && i < sink->points->len; i++) {
        uint32_t lines = read_number(&program);
        if (lines != NO_END) {
            points[i].end_line = points[i].line + lines;
            points[i].end_column = read_column(&program);
        }
    }
    return !program.overrun;
}

static bool read_locals(blob_t locals, blob_t blocks, symbol_sink_t *sink) {
    /* Blocks count from 1. A local in none lasts for the whole method. */
    g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(local_name_t));
    local_name_t scope = {.end = UINT32_MAX};
    g_array_append_val(scopes, scope);
    for (uint32_t count = read_number(&blocks); count > 0 && !blocks.overrun; count--) {
        uint32_t kind = read_number(&blocks);
        read_number(&blocks); /* its parent */
        scope.start = read_number(&blocks);
        scope.end = read_number(&blocks);
        if (kind & BLOCK_HAS_EXTENSION)
            blob_take(&blocks, blob_u16(&blocks));
        g_array_append_val(scopes, scope);
    }
    for (uint32_t count = read_number(&locals); count > 0; count--) {
        uint32_t index = read_number(&locals);
        const char *name = read_text(sink, &locals);
        uint32_t block = read_number(&locals);
        if (!name)
            return false;
        local_name_t local = g_array_index(scopes, local_name_t, block < scopes->len ? block : 0);
        local.index = index;
        local.name = name;
        g_array_append_val(sink->locals, local);
    }
    return !blocks.overrun && !locals.overrun;
}

static int compare_token(const void *token, const void *entry) {
    blob_t bytes = {entry, METHOD_BYTES, false};
    uint32_t found = blob_u32(&bytes);
    return (*(const token_t *)token > found) - (*(const token_t *)token < found);
}

bool mdb_read(const mdb_t *mdb, uint32_t row, symbol_sink_t *sink) {
    token_t token = token_make(TABLE_METHOD, row);
    size_t count = mdb->methods.size / METHOD_BYTES;
    const uint8_t *found =
        count ? bsearch(&token, mdb->methods.data, count, METHOD_BYTES, compare_token) : NULL;
    if (!found)
        return true;
    blob_t entry = {found + sizeof token, METHOD_BYTES - sizeof token, false};
    blob_t data = blob_from(mdb->file, blob_u32(&entry));
    blob_t program = blob_from(mdb->file, blob_u32(&entry));

    enum { UNIT, LOCALS, NAMESPACE, BLOCKS, SCOPE_VARIABLES, REAL_NAME, FLAGS, FIELD_COUNT };
    uint32_t fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = read_number(&data);
    return !data.overrun && read_points(mdb, program, fields[FLAGS], sink) &&
           read_locals(blob_from(mdb->file, fields[LOCALS]), blob_from(mdb->file, fields[BLOCKS]),
                       sink);
}
