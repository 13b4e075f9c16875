#include "explain/output.h"

#include <glib.h>
#include <unistd.h>

/* More is held than is shown, so that the cut cannot leave half of a folder's name unhidden. */
enum { MOST_SHOWN_BYTES = 4096, MOST_HELD_BYTES = MOST_SHOWN_BYTES + PATH_MAX };

typedef struct {
    output_t *output;
    FILE *from, *to;
} tee_t;

struct output {
    tee_t standard, error;
    GString *text;
    host_paths_t *host_paths;
};

static ssize_t pass_on(void *cookie, const char *bytes, size_t size) {
    const tee_t *tee = cookie;
    GString *text = g_string_append_len(tee->output->text, bytes, (gssize)size);
    if (text->len > MOST_HELD_BYTES)
        g_string_erase(text, 0, (gssize)(text->len - MOST_HELD_BYTES));
    return fwrite(bytes, 1, size, tee->to) == size && fflush(tee->to) == 0 ? (ssize_t)size : 0;
}

static void open_tee(output_t *output, tee_t *tee, FILE *to, int buffering) {
    *tee = (tee_t){output, fopencookie(tee, "w", (cookie_io_functions_t){.write = pass_on}), to};
    g_assert(tee->from);
    setvbuf(tee->from, NULL, buffering, BUFSIZ);
}

output_t *output_new(host_paths_t *host_paths) {
    output_t *output = g_new0(output_t, 1);
    output->host_paths = host_paths;
    output->text = g_string_new(NULL);
    open_tee(output, &output->standard, stdout, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    open_tee(output, &output->error, stderr, _IONBF);
    return output;
}

void output_free(output_t *output) {
    fclose(output->standard.from);
    fclose(output->error.from);
    g_string_free(output->text, TRUE);
    g_free(output);
}

FILE *output_stream(const output_t *output) {
    return output->standard.from;
}

FILE *output_error_stream(const output_t *output) {
    return output->error.from;
}

json_t *output_take(output_t *output) {
    fflush(output->standard.from);
    if (!output->text->len)
        return NULL;
    host_paths_hide(output->host_paths, output->text->str, output->text->len);
    gsize shown = MIN(output->text->len, MOST_SHOWN_BYTES);
    gsize cut = output->text->len - shown;
    g_autofree char *valid = g_utf8_make_valid(output->text->str + cut, (gssize)shown);
    json_t *text = json_sprintf("%s%s", cut ? "…" : "", valid);
    g_string_truncate(output->text, 0);
    return text;
}
