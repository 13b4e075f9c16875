#include "cli/source_text.h"

#include <string.h>

#include "cli/workloads/csharp.h"
#include "waveforms/io/file.h"

enum { MOST_SOURCE_BYTES = 2 << 20 };

bool is_same_source(const char *one, const char *other) {
    g_autofree char *first = g_canonicalize_filename(one, "/");
    g_autofree char *second = g_canonicalize_filename(other, "/");
    return g_str_has_suffix(first, second) || g_str_has_suffix(second, first);
}

const char *source_path(const options_t *options, const char *file) {
    for (guint i = 0; options->workload == WORKLOAD_CSHARP && options->files[i]; i++) {
        /* Its name if it came first is quick to find, and ends the name that it has. */
        g_autofree char *alone = csharp_copy_name(options->files + i, 0);
        g_autofree char *copy =
            g_str_has_suffix(file, alone) ? csharp_copy_name(options->files, i) : NULL;
        if (copy && is_same_source(copy, file))
            return options->files[i];
    }
    return file;
}

static bool starts_with(const char *bytes, gsize size, const char *mark) {
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

/* As the compilers read it: by its byte order mark, or else as UTF-8. */
char *source_text_read(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MOST_SOURCE_BYTES)
        return NULL;
    g_autoptr(GBytes) file = file_read(path, NULL);
    gsize size = 0;
    const char *bytes = file ? g_bytes_get_data(file, &size) : NULL;
    g_autofree char *converted = NULL;
    if (bytes && (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff"))) {
        converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        bytes = converted;
    }
    if (!bytes)
        return NULL;
    gsize mark = starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0;
    return g_utf8_make_valid(bytes + mark, (gssize)(size - mark));
}
