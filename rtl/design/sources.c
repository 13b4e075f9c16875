#include "rtl/design/sources.h"

#include <errno.h>
#include <string.h>

#include "io/embed.h"
#include "io/file.h"

#define EMBEDDED_FILES(X)                           \
    X(MODULE, "rtl/sv/", tenpin_board_chips, ".sv") \
    X(MODULE, "rtl/sv/", tenpin_board_dense, ".sv") \
    X(MODULE, "rtl/sv/", tenpin_chip, ".sv")        \
    X(MODULE, "rtl/sv/", tenpin_controller, ".sv")  \
    X(MODULE, "rtl/sv/", tenpin_mmu, ".sv")         \
    X(MODULE, "rtl/sv/", tenpin_tlb, ".sv")         \
    X(MODULE, "rtl/sv/", tenpin_top, ".sv")         \
    X(MODULE, "rtl/sv/", tenpin_walker, ".sv")      \
    X(BRIDGE, "rtl/bridge/", tenpin_harness, ".sv") \
    X(BRIDGE, "rtl/bridge/", cells, ".vlt")         \
    X(BRIDGE, "rtl/bridge/", abi, ".h")             \
    X(BRIDGE, "rtl/bridge/", bridge, ".cpp")        \
    X(BRIDGE, "rtl/bridge/", manners, ".h")         \
    X(BRIDGE, "rtl/bridge/", library, ".cpp")

// NOLINTNEXTLINE(bugprone-macro-parentheses): the three strings are joined
#define EMBED(kind, folder, stem, suffix) EMBED_TEXT(embedded_##stem, folder #stem suffix)
EMBEDDED_FILES(EMBED)

static const struct {
    const char *name, *text;
    rtl_source_kind_t kind;
} embedded[] = {
#define ROW(kind, folder, stem, suffix) {#stem suffix, embedded_##stem, RTL_SOURCE_##kind},
    EMBEDDED_FILES(ROW)};

static void clear_source(void *element) {
    rtl_source_t *source = element;
    g_free(source->name);
    g_bytes_unref(source->text);
}

GArray *rtl_own_sources(void) {
    GArray *sources = g_array_new(false, false, sizeof(rtl_source_t));
    g_array_set_clear_func(sources, clear_source);
    for (size_t i = 0; i < G_N_ELEMENTS(embedded); i++) {
        GBytes *text = g_bytes_new_static(embedded[i].text, strlen(embedded[i].text));
        rtl_source_t ours = {g_strdup(embedded[i].name), text, embedded[i].kind};
        g_array_append_val(sources, ours);
    }
    return sources;
}

bool rtl_is_own_module(const char *name) {
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < G_N_ELEMENTS(embedded); i++)
        if (g_ascii_strncasecmp(embedded[i].name, name, length) == 0 &&
            strlen(embedded[i].name) == length + strlen(".sv") &&
            g_str_has_suffix(embedded[i].name, ".sv"))
            return true;
    return false;
}

bool rtl_source_write(const rtl_source_t *source, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, source->name, NULL);
    gsize length;
    const char *text = g_bytes_get_data(source->text, &length);
    return g_file_set_contents_full(path, text, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0666, error);
}

static bool make_folder(const char *folder, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) == 0)
        return true;
    return FAIL(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
}

static bool can_export(const rtl_source_t *source, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, source->name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GBytes) present = file_read(path, error);
    if (!present)
        return false;
    if (g_bytes_equal(present, source->text))
        return true;
    return FAIL(error, "%s exists and has other contents; nothing was written", path);
}

static bool each_module(bool (*action)(const rtl_source_t *, const char *, GError **),
                        const char *folder, GError **error) {
    g_autoptr(GArray) sources = rtl_own_sources();
    for (guint i = 0; i < sources->len; i++) {
        const rtl_source_t *source = &g_array_index(sources, rtl_source_t, i);
        if (source->kind == RTL_SOURCE_MODULE && !action(source, folder, error))
            return false;
    }
    return true;
}

bool rtl_sources_export(const char *folder, GError **error) {
    return each_module(can_export, folder, error) && make_folder(folder, error) &&
           each_module(rtl_source_write, folder, error);
}
