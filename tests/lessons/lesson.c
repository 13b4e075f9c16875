#include "tests/lessons/lesson.h"

#include <stdlib.h>

enum { LINE_CYCLES = 60000 };

static struct {
    char *path;
    char **options, **lines;
    GPtrArray *memory, *reports;
    const json_t *profile, *il;
} lesson;

static void *kept(void *memory) {
    g_ptr_array_add(lesson.memory, memory);
    return memory;
}

#define FORMAT(...) ((const char *)kept(g_strdup_printf(__VA_ARGS__)))

static outcome_t run_with(const char *const *first, const char *const *rest) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, tenpin_path(), first[0], lesson.path, NULL);
    if (g_str_has_suffix(lesson.path, ".cs"))
        g_strv_builder_add_many(words, "--compiler", g_getenv("LESSON_COMPILER") ?: "mcs", NULL);
    g_strv_builder_addv(words, (const char **)WORDS("--ram=16M"));
    g_strv_builder_addv(words, (const char **)lesson.options);
    g_strv_builder_addv(words, (const char **)first + 1);
    g_strv_builder_addv(words, (const char **)rest);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    return spawn(g_str_has_suffix(lesson.path, "strings.cs") ? "tenpin\n" : NULL,
                 (const char *const *)argv);
}

outcome_t lesson_command(const char *command, const char *const *options) {
    return run_with(WORDS(command), options);
}

static void free_report(void *report) {
    json_decref(report);
}

void start_lesson(const char *file, const char *const *options) {
    g_strfreev(lesson.options);
    g_strfreev(lesson.lines);
    g_clear_pointer(&lesson.memory, g_ptr_array_unref);
    g_clear_pointer(&lesson.reports, g_ptr_array_unref);
    lesson.memory = g_ptr_array_new_with_free_func(g_free);
    lesson.reports = g_ptr_array_new_with_free_func(free_report);
    lesson.profile = lesson.il = NULL;
    lesson.path = kept(g_strconcat(*file == '/' ? "" : "examples/lessons/", file, NULL));
    lesson.options = g_strdupv((char **)options);
    lesson.lines = g_strsplit(kept(read_text(lesson.path)), "\n", 0);

    g_auto(outcome_t) run = lesson_command("run", WORDS("--stats", scratch_path("run.json")));
    assert_status(run, 0);
    const char *stats = scratch_path("compare.json");
    g_auto(outcome_t) compared = lesson_command("compare", WORDS("--stats", stats));
    assert_status(compared, 0);
    assert_string_equal(compared.out, run.out);
    assert_int_equal(read_stat(stats, "compare.mismatches"), 0);
    assert_int_equal(read_stat(stats, "cycles"), lesson_stat("cycles"));
}

int64_t lesson_stat(const char *path) {
    return read_stat(scratch_name("run.json"), path);
}

const json_t *find(const json_t *json, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    for (char **key = keys; *key; key++)
        json = json_is_array(json) ? json_array_get(json, strtoul(*key, NULL, 10))
                                   : json_object_get(json, *key);
    return json;
}

static const json_t *required(const json_t *json, const char *path, json_type type) {
    const json_t *found = find(json, path);
    if (!found || json_typeof(found) != type)
        fail_msg("no %s in %s", path, json ? json_dumps(json, 0) : "nothing");
    return found;
}

int64_t number(const json_t *json, const char *path) {
    return json_integer_value(required(json, path, JSON_INTEGER));
}

const char *text(const json_t *json, const char *path) {
    return json_string_value(required(json, path, JSON_STRING));
}

const json_t *item_with(const json_t *list, const char *key, const char *value) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!g_strcmp0(json_string_value(find(json_array_get(list, i), key)), value))
            return json_array_get(list, i);
    return NULL;
}

static uint32_t line_of(const char *marker) {
    uint32_t found = 0;
    for (uint32_t i = 0; lesson.lines[i]; i++) {
        if (!strstr(lesson.lines[i], marker))
            continue;
        if (found)
            fail_msg("lines %u and %u both hold \"%s\"", found, i + 1, marker);
        found = i + 1;
    }
    if (!found)
        fail_msg("no line holds \"%s\"", marker);
    return found;
}

static const json_t *inspect(const char *marker, const char *kind, const char *const *options) {
    const char *path = scratch_path("report.json");
    const char *at = marker ? FORMAT("--at=%u", line_of(marker)) : NULL;
    g_auto(outcome_t) run =
        run_with(WORDS("inspect", "--json", "-o", path, "--report", kind, at), options);
    json_t *reports = json_load_file(path, 0, NULL);
    if (!reports)
        fail_msg("no %s report: %s", kind, run.err);
    g_ptr_array_add(lesson.reports, reports);
    return reports;
}

const json_t *lesson_report(const char *marker, const char *kind, const char *const *options) {
    return find(inspect(marker, kind, options), kind);
}

const json_t *variable(const char *marker, const char *path) {
    return required(REPORT(marker, "object", "--of", path), "variable", JSON_OBJECT);
}

const json_t *object_of(const char *marker, const char *path) {
    return required(REPORT(marker, "object", "--of", path), "objects.0", JSON_OBJECT);
}

const json_t *type_named(const char *marker, const char *name) {
    return required(REPORT(marker, "type", "--of", name), "0", JSON_OBJECT);
}

int64_t cycle_at(const char *marker) {
    return number(inspect(marker, "statics", WORDS()), "at.cycle");
}

int64_t cost(const char *marker, const char *measure) {
    if (!lesson.profile)
        lesson.profile = find(REPORT(AT_END, "profile"), "lines");
    for (size_t i = 0; i < json_array_size(lesson.profile); i++)
        if (number(json_array_get(lesson.profile, i), "line") == line_of(marker))
            return number(json_array_get(lesson.profile, i), measure);
    fail_msg("\"%s\" never ran", marker);
    return 0;
}

const char *il_of(const char *marker) {
    if (!lesson.il)
        lesson.il = REPORT(AT_END, "il");
    GString *opcodes = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lesson.il); i++) {
        const json_t *instructions = find(json_array_get(lesson.il, i), "instructions");
        for (size_t j = 0; j < json_array_size(instructions); j++) {
            const json_t *instruction = json_array_get(instructions, j);
            if (json_integer_value(find(instruction, "line")) == line_of(marker))
                g_string_append_printf(opcodes, "%s ", text(instruction, "opcode"));
        }
    }
    return kept(g_string_free(opcodes, false));
}

static uint32_t next_number(char **row) {
    return (uint32_t)strtoul(strsep(row, ","), NULL, 0);
}

static transfer_t parse_transfer(char *row) {
    transfer_t transfer = {.cycle = strtoull(strsep(&row, ","), NULL, 10)};
    transfer.write = *strsep(&row, ",") == 'W';
    uint32_t *numbers[] = {&transfer.vaddr, &transfer.paddr, &transfer.size,
                           &transfer.data,  &transfer.chip,  &transfer.a};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = next_number(&row);
    g_strlcpy(transfer.origin, strsep(&row, ","), sizeof transfer.origin);
    const char *colon = strrchr(row, ':');
    transfer.line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    return transfer;
}

trace_t lesson_trace(const char *const *options) {
    const char *path = scratch_path("trace.csv");
    g_auto(outcome_t) run = run_with(WORDS("trace", "-o", path), options);
    assert_status(run, 0);
    g_autofree char *csv = read_text(path);
    GArray *rows = g_array_new(false, false, sizeof(transfer_t));
    char *rest = csv;
    strsep(&rest, "\n");
    for (char *row = NULL; *(row = strsep(&rest, "\n"));) {
        transfer_t transfer = parse_transfer(row);
        g_array_append_val(rows, transfer);
    }
    size_t count = rows->len;
    return (trace_t){kept(g_array_free(rows, false)), count};
}

static trace_t window(int64_t from, int64_t to) {
    return TRACE(FORMAT("--from=%" G_GINT64_FORMAT, from), FORMAT("--to=%" G_GINT64_FORMAT, to));
}

trace_t between(const char *from, const char *to) {
    return window(cycle_at(from), cycle_at(to));
}

trace_t on_line(const char *marker) {
    int64_t start = cycle_at(marker);
    trace_t all = window(start, start + LINE_CYCLES);
    transfer_t *rows = (transfer_t *)all.rows;
    uint32_t line = line_of(marker);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        if (rows[i].line == line && rows[i].vaddr && strcmp(rows[i].origin, "code") != 0)
            rows[count++] = rows[i];
    return (trace_t){rows, count};
}

const char *shape(trace_t trace) {
    GString *words = g_string_new(NULL);
    for (size_t i = 0; i < trace.count; i++)
        g_string_append_printf(words, "%c:%s ", "RW"[trace.rows[i].write], trace.rows[i].origin);
    return kept(g_string_free(words, false));
}

size_t touches(trace_t trace, char direction, int64_t start, int64_t size) {
    size_t count = 0;
    for (const transfer_t *row = trace.rows; row < trace.rows + trace.count; row++)
        count +=
            row->write == (direction == 'W') && row->vaddr >= start && row->vaddr < start + size;
    return count;
}
