#include "explain/page/page.h"

#include "io/embed.h"

#define STYLES(X) X(page, css) X(memory, css) X(hardware, css)

// clang-format off
#define MODULES(X)                                                                           \
    X(address, js) X(arrows, js) X(caption, js) X(cards, js) X(chip, js) X(compaction, js)   \
    X(dom, js) X(figure, js) X(format, js) X(heap, js) X(holders, js) X(main, js) X(map, js) \
    X(navigation, js) X(recording, js) X(source, js) X(stack, js) X(timing, js)              \
    X(tracks, js) X(transfers, js) X(types, js)
// clang-format on

#define EMBED(stem, suffix) EMBED_TEXT(explain_##stem##_##suffix, "explain/page/" #stem "." #suffix)
EMBED(page, html)
STYLES(EMBED)
MODULES(EMBED)

/* The recording repeats itself so much that more effort gains little. */
enum { COMPRESSION_LEVEL = 4 };

struct packer {
    GOutputStream *packed, *input;
};

packer_t *packer_new(void) {
    g_autoptr(GZlibCompressor) gzip =
        g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, COMPRESSION_LEVEL);
    packer_t *packer = g_new0(packer_t, 1);
    packer->packed = g_memory_output_stream_new_resizable();
    packer->input = g_converter_output_stream_new(packer->packed, G_CONVERTER(gzip));
    return packer;
}

void packer_free(packer_t *packer) {
    g_object_unref(packer->input);
    g_object_unref(packer->packed);
    g_free(packer);
}

/* A stream into memory cannot fail. */
void packer_add(packer_t *packer, const char *text) {
    g_output_stream_write_all(packer->input, text, strlen(text), NULL, NULL, NULL);
}

size_t packer_size(const packer_t *packer) {
    return g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(packer->packed));
}

static void put_base64(sink_t *sink, const void *bytes, size_t size) {
    g_autofree char *text = g_base64_encode(bytes, size);
    sink_puts(sink, text);
}

static void put_packed(sink_t *sink, const char *id, packer_t *packer) {
    g_output_stream_close(packer->input, NULL, NULL);
    sink_printf(sink, "<script type=\"text/plain\" id=\"%s\">", id);
    put_base64(sink, g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(packer->packed)),
               packer_size(packer));
    sink_puts(sink, "</script>\n");
}

/* An import map lets modules import one another although they are all in one file. */
static void put_modules(sink_t *sink) {
    static const struct {
        const char *name, *text;
    } modules[] = {
#define ROW(stem, suffix) {#stem "." #suffix, explain_##stem##_##suffix},
        MODULES(ROW)};
    sink_puts(sink, "<script type=\"importmap\">{\"imports\": {");
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        sink_printf(sink, "%s\n\"page/%s\": \"data:text/javascript;charset=utf-8;base64,",
                    i ? "," : "", modules[i].name);
        put_base64(sink, modules[i].text, strlen(modules[i].text));
        sink_puts(sink, "\"");
    }
    sink_puts(sink, "}}</script>");
}

/* Copies the template up to a marker, and returns what follows that. */
static const char *put_until(sink_t *sink, const char *template, const char *marker) {
    const char *found = strstr(template, marker);
    g_assert(found);
    g_autofree char *before = g_strndup(template, (gsize)(found - template));
    sink_puts(sink, before);
    return found + strlen(marker);
}

void page_write(sink_t *sink, const char *head, packer_t *steps) {
    const char *rest = put_until(sink, explain_page_html, "<!-- styles -->");
    sink_puts(sink, "<style>\n");
#define PUT(stem, suffix) sink_puts(sink, explain_##stem##_##suffix);
    STYLES(PUT)
    sink_puts(sink, "</style>");

    rest = put_until(sink, rest, "<!-- recording -->");
    packer_t *packed_head = packer_new();
    packer_add(packed_head, head);
    put_packed(sink, "recorded-head", packed_head);
    packer_free(packed_head);
    put_packed(sink, "recorded-steps", steps);

    rest = put_until(sink, rest, "<!-- modules -->");
    put_modules(sink);
    sink_puts(sink, rest);
}
