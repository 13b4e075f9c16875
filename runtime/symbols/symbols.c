#include "runtime/symbols/formats.h"
#include "runtime/types/loader.h"

typedef struct {
    GBytes *bytes; /* NULL if the assembly has no symbols */
    bool is_mdb;
    mdb_t mdb;
    metadata_t pdb;
    const method_symbols_t **methods; /* by row */
} symbol_file_t;

typedef struct symbols {
    GHashTable *files; /* by assembly */
    symbol_sink_t sink;
} symbols_t;

static const method_symbols_t NONE;

static void close_file(void *file) {
    g_clear_pointer(&((symbol_file_t *)file)->bytes, g_bytes_unref);
}

void symbols_create(runtime_t *rt) {
    rt->symbols = RUNTIME_NEW(rt, symbols_t, 1);
    *rt->symbols = (symbols_t){
        g_hash_table_new_full(NULL, NULL, NULL, close_file),
        {g_array_new(false, false, sizeof(sequence_point_t)),
         g_array_new(false, false, sizeof(local_name_t)), g_string_chunk_new(MAX_TEXT_BYTES)},
    };
}

void symbols_destroy(runtime_t *rt) {
    symbols_t *symbols = rt->symbols;
    g_hash_table_unref(symbols->files);
    g_array_unref(symbols->sink.points);
    g_array_unref(symbols->sink.locals);
    g_string_chunk_free(symbols->sink.texts);
}

const char *symbol_text(symbol_sink_t *sink, blob_t text) {
    if (text.overrun || text.size > MAX_TEXT_BYTES)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text.size ? (const char *)text.data : "", text.size);
    return g_string_chunk_insert_const(sink->texts,
                                       valid + (g_str_has_prefix(valid, "./") ? 2 : 0));
}

static GBytes *map_file(const char *path, size_t stem_length, const char *extension) {
    g_autofree char *name = g_strdup_printf("%.*s%s", (int)stem_length, path, extension);
    g_autoptr(GMappedFile) file =
        g_file_test(name, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(name, false, NULL) : NULL;
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

/* Takes over the bytes, which may be NULL. */
static bool try_symbols(symbol_file_t *file, GBytes *bytes, const image_t *image) {
    if (!bytes)
        return false;
    blob_t blob = {g_bytes_get_data(bytes, NULL), MIN(g_bytes_get_size(bytes), UINT32_MAX), false};
    file->is_mdb = mdb_open(&file->mdb, blob, image);
    if (file->is_mdb || pdb_open(&file->pdb, blob, image))
        file->bytes = bytes;
    else
        g_bytes_unref(bytes);
    return file->bytes;
}

static symbol_file_t *open_file(runtime_t *rt, const assembly_t *assembly) {
    symbol_file_t *file = RUNTIME_NEW(rt, symbol_file_t, 1);
    const image_t *image = &assembly->image;
    bool found = try_symbols(file, pdb_embedded(image), image);
    if (!found && assembly->path) {
        const char *path = assembly->path;
        const char *dot = strrchr(path, '.');
        found = (dot && try_symbols(file, map_file(path, dot - path, ".pdb"), image)) ||
                try_symbols(file, map_file(path, strlen(path), ".mdb"), image);
    }
    if (found)
        file->methods = RUNTIME_NEW(rt, const method_symbols_t *,
                                    metadata_rows(&image->metadata, TABLE_METHOD) + 1);
    return file;
}

static const char *shown_name(runtime_t *rt, const char *file) {
    memo_answer_t *shown = runtime_memo(rt, file, &rt->options.name_source);
    if (!shown->pointer)
        shown->pointer = (char *)rt->options.name_source(rt->options.context, file);
    return shown->pointer;
}

static const method_symbols_t *read_method(runtime_t *rt, const symbol_file_t *file, uint32_t row,
                                           symbol_sink_t *sink) {
    g_array_set_size(sink->points, 0);
    g_array_set_size(sink->locals, 0);
    if (!(file->is_mdb ? mdb_read(&file->mdb, row, sink) : pdb_read(&file->pdb, row, sink)))
        return &NONE;
    sequence_point_t *points = (sequence_point_t *)sink->points->data;
    for (guint i = 0; i < sink->points->len; i++)
        if (!points[i].file || (i && points[i].il_offset < points[i - 1].il_offset))
            return &NONE;
    for (guint i = 0; rt->options.name_source && i < sink->points->len; i++)
        points[i].file = shown_name(rt, points[i].file);
    method_symbols_t *symbols = RUNTIME_NEW(rt, method_symbols_t, 1);
    *symbols = (method_symbols_t){sink->points->len, sink->locals->len,
                                  runtime_keep_array(rt, sink->points),
                                  runtime_keep_array(rt, sink->locals)};
    return symbols;
}

static symbol_file_t *file_of(runtime_t *rt, const assembly_t *assembly) {
    symbols_t *symbols = rt->symbols;
    symbol_file_t *file = g_hash_table_lookup(symbols->files, assembly);
    if (!file) {
        file = open_file(rt, assembly);
        g_hash_table_insert(symbols->files, (void *)assembly, file);
    }
    return file;
}

bool assembly_has_symbols(runtime_t *rt, const assembly_t *assembly) {
    return !assembly->in_library && file_of(rt, assembly)->methods;
}

const method_symbols_t *symbols_of_row(runtime_t *rt, const assembly_t *assembly, uint32_t row) {
    if (!assembly || assembly->in_library ||
        row - 1 >= metadata_rows(&assembly->image.metadata, TABLE_METHOD))
        return &NONE;
    symbols_t *symbols = rt->symbols;
    symbol_file_t *file = file_of(rt, assembly);
    if (!file->methods)
        return &NONE;
    if (!file->methods[row])
        file->methods[row] = read_method(rt, file, row, &symbols->sink);
    return file->methods[row];
}

const method_symbols_t *method_symbols(runtime_t *rt, const method_t *method) {
    return method->source ? &NONE : symbols_of_row(rt, method->owner->assembly, method->row);
}

const sequence_point_t *symbols_point_at(const method_symbols_t *symbols, uint32_t il_offset) {
    uint32_t after = 0;
    for (uint32_t high = symbols->point_count; after < high;) {
        uint32_t middle = after + (high - after) / 2;
        if (symbols->points[middle].il_offset <= il_offset)
            after = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = after; i-- > 0;)
        if (!symbols->points[i].hidden)
            return &symbols->points[i];
    for (uint32_t i = after; i < symbols->point_count; i++)
        if (!symbols->points[i].hidden)
            return &symbols->points[i];
    return NULL;
}

const char *symbols_local_name(const method_symbols_t *symbols, uint32_t index,
                               uint32_t il_offset) {
    for (uint32_t i = 0; i < symbols->local_count; i++) {
        const local_name_t *local = &symbols->locals[i];
        if (local->index == index && il_offset >= local->start && il_offset < local->end)
            return local->name;
    }
    return NULL;
}
