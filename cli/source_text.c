#include "cli/source_text.h"

#include <string.h>

#include "waveforms/io/file.h"

enum { MOST_SOURCE_BYTES = 2 << 20 };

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
    if (bytes && (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff")))
        bytes = converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!bytes)
        return NULL;
    gsize mark = starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0;
    return g_utf8_make_valid(bytes + mark, (gssize)(size - mark));
}
