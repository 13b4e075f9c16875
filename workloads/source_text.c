#include "workloads/source_text.h"

#include <string.h>

#include "io/file.h"
#include "workloads/csharp.h"

enum { MOST_SOURCE_BYTES = 2 << 20 };

static const char *last_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

const char *source_name(const workload_options_t *options, const char *file) {
    const char *path = source_path(options, file);
    const char *name = last_name(path);
    bool is_restored = path != file && strcmp(name, last_name(file)) != 0 &&
                       g_utf8_validate(name, -1, NULL) && source_path(options, name) == path;
    return is_restored ? name : file;
}

const char *source_without_folder(const char *file) {
    const char *name = last_name(file);
    return strrchr(name, '\\') ? strrchr(name, '\\') + 1 : name;
}

const char *source_path(const workload_options_t *options, const char *file) {
    for (guint i = 0; options->kind == WORKLOAD_CSHARP && options->files[i]; i++) {
        if (strcmp(last_name(options->files[i]), file) == 0)
            return options->files[i];
        /* Its name if it came first is quick to find, and ends the name that it has. */
        g_autofree char *alone = csharp_copy_name(options->files + i, 0);
        g_autofree char *copy =
            g_str_has_suffix(file, alone) ? csharp_copy_name(options->files, i) : NULL;
        if (copy && strcmp(copy, file + (g_str_has_prefix(file, "./") ? 2 : 0)) == 0)
            return options->files[i];
    }
    return file;
}

const char *source_given_as(const workload_options_t *options, const char *name) {
    for (char **path = options->files; options->kind == WORKLOAD_CSHARP && *path; path++)
        if (is_same_file(*path, name))
            return *path;
    const char *path = source_path(options, name);
    return path != name ? path : NULL;
}

bool is_same_source(const char *one, const char *other) {
    g_autofree char *first = g_canonicalize_filename(one, "/");
    g_autofree char *second = g_canonicalize_filename(other, "/");
    return g_str_has_suffix(first, second) || g_str_has_suffix(second, first);
}

/* As the compilers read it: by its byte order mark, or else as UTF-8. */
static char *read_text(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MOST_SOURCE_BYTES)
        return NULL;
    g_autoptr(GBytes) file = file_read(path, NULL);
    gsize size = 0;
    const char *bytes = file ? g_bytes_get_data(file, &size) : NULL;
    g_autofree char *converted = NULL;
    if (bytes && csharp_is_utf16(file)) {
        converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        bytes = converted;
    }
    if (!bytes)
        return NULL;
    gsize mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return g_utf8_make_valid(bytes + mark, (gssize)(size - mark));
}

char *source_text_read(const workload_options_t *options, const char *file) {
    if (!has_extension(file, ".cs") && !has_extension(file, ".vb") && !has_extension(file, ".fs") &&
        !has_extension(file, ".il"))
        return NULL;
    const char *path = source_path(options, file);
    char *text = read_text(path);
    if (text || options->kind == WORKLOAD_CSHARP)
        return text;
    /* The assembly may have been built elsewhere, perhaps on Windows. The longest end of the path
     * is tried first, so that two sources of one name each find their own text. */
    g_autofree char *portable = g_strdelimit(g_strdup(file), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(options->files[0]);
    for (const char *end = portable; end && !text; end = strchr(end + 1, '/')) {
        g_autofree char *beside = g_build_filename(folder, end, NULL);
        text = read_text(beside);
    }
    return text;
}
