#include "cli/watch.h"

#include "io/quantity.h"

/* ADDRESS, ADDRESS+BYTES or FIRST-LAST. */
static bool parse_range(watch_t *watch, const char *text, GError **error) {
    size_t length = strcspn(text, "+-");
    g_autofree char *first = g_strndup(text, length);
    const char *rest = text + length + 1;
    uint64_t bytes = sizeof(uint32_t);
    if (!quantity_parse(QUANTITY_NUMBER, first, 0, UINT32_MAX, &watch->first, error))
        return false;
    if (text[length] == '-')
        return quantity_parse(QUANTITY_NUMBER, rest, watch->first, UINT32_MAX, &watch->last, error);
    if (text[length] && !quantity_parse(QUANTITY_SIZE, rest, 1, 1ULL << 32, &bytes, error))
        return false;
    watch->last = watch->first + bytes - 1;
    return true;
}

bool watch_parse(watch_t *watch, const options_t *options, GError **error) {
    const char *text = options->watch;
    if (g_ascii_isdigit(*text)) {
        if (!parse_range(watch, text, error))
            g_prefix_error(error, "--watch: ");
        return !*error;
    }
    if (!(watch->path = variable_path_new(text)))
        return FAIL(error,
                    "--watch: '%s' is neither a variable, such as p.X or items[2], nor a range: "
                    "ADDRESS, ADDRESS+BYTES or FIRST-LAST",
                    text);
    return options->run.kind & WORKLOAD_PROGRAM ||
           FAIL(error, "--watch: only a program has variables; give a range of addresses");
}

void watch_clear(watch_t *watch) {
    variable_path_free(watch->path);
}

bool watch_wants(void *context, vaddr_t address, uint32_t size) {
    watch_t *watch = context;
    bool is_wanted =
        watch->path
            ? watch->runtime && variable_is_touched(watch->runtime, watch->path, address, size)
            : address <= watch->last && (uint64_t)address + size > watch->first;
    watch->has_matched |= is_wanted;
    return is_wanted;
}
