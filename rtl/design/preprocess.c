#include "rtl/design/preprocess.h"

#include <glib/gstdio.h>
#include <string.h>

#include "io/file.h"
#include "rtl/design/tool.h"

#define NEXT_FILE "tenpin_next_file"

/* One file includes them all, since they share their macros. */
static char *write_driver(const GPtrArray *paths, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *whole =
            g_build_filename(g_path_is_absolute(path) ? "/" : here, path, NULL);
        if (strpbrk(whole, "\"\n")) {
            g_set_error(error, TENPIN_ERROR, 0,
                        "Verilator cannot read %s, since its path holds a \" or a line break",
                        whole);
            return NULL;
        }
        g_string_append_printf(text, NEXT_FILE "\n`include \"%s\"\n", whole);
    }
    g_autofree char *driver = NULL;
    int file = g_file_open_tmp("tenpin-files-XXXXXX.sv", &driver, error);
    if (file < 0)
        return NULL;
    g_close(file, NULL);
    if (g_file_set_contents_full(driver, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return g_steal_pointer(&driver);
    g_unlink(driver);
    return NULL;
}

static char *run_verilator(const project_t *project, const char *driver, GError **error) {
    GStrvBuilder *command =
        tool_command(tool_verilator(), (const char *[]){"-E", "--relative-includes", "-Wno-fatal",
                                                        "-D" COMPARE_MACRO, driver, NULL});
    for (guint i = 0; i < project->include_folders->len; i++)
        tool_add_joined(command, "-I", project->include_folders->pdata[i]);
    for (guint i = 0; i < project->defines->len; i++)
        tool_add_joined(command, "-D", project->defines->pdata[i]);
    return tool_run(NULL, command, error);
}

/* If a header was missing and just one subfolder has it, clears the error and adds that folder. */
static bool find_missing_header(project_t *project, GError **error) {
    g_autoptr(GRegex) missing =
        g_regex_new("Cannot find include file: '?([^'\n]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(missing, (*error)->message, 0, &match))
        return false;
    g_autofree char *header = g_match_info_fetch(match, 1);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (guint i = 0; i < project->subfolders->len; i++) {
        g_autofree char *path = g_build_filename(project->subfolders->pdata[i], header, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(places, project->subfolders->pdata[i]);
    }
    if (places->len == 0 || g_ptr_array_find_with_equal_func(project->include_folders,
                                                             places->pdata[0], g_str_equal, NULL))
        return false;
    g_clear_error(error);
    if (places->len > 1)
        return FAIL(error, "the header %s is in both %s and %s; choose one with -I", header,
                    (char *)places->pdata[0], (char *)places->pdata[1]);
    g_ptr_array_add(project->include_folders, g_strdup(places->pdata[0]));
    return true;
}

/* The file's base name, with a number before it if another file has the same. */
static char *label_of(GHashTable *labels, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    for (unsigned count = 1;; count++) {
        g_autofree char *label =
            count == 1 ? g_strdup(name) : g_strdup_printf("%u/%s", count, name);
        const char *owner = g_hash_table_lookup(labels, label);
        if (!owner)
            g_hash_table_insert(labels, g_strdup(label), g_canonicalize_filename(path, NULL));
        if (!owner || strcmp(owner, path) == 0 || is_same_file(owner, path))
            return g_steal_pointer(&label);
    }
}

static void append_line(GString *text, char *line, const char *driver, GHashTable *labels) {
    char *open = g_str_has_prefix(line, "`line ") ? strchr(line, '"') : NULL;
    char *close = open ? strrchr(open + 1, '"') : NULL;
    if (!close) {
        g_string_append_printf(text, "%s\n", line);
        return;
    }
    *open = *close = '\0';
    g_autofree char *label = is_same_file(open + 1, driver) ? NULL : label_of(labels, open + 1);
    if (label)
        g_string_append_printf(text, "%s\"%s\" 0\n", line, label);
}

static GPtrArray *split_files(char *output, const char *driver, GHashTable *labels) {
    GPtrArray *texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    GString *text = NULL;
    for (char *line; (line = strsep(&output, "\n"));) {
        if (strcmp(line, NEXT_FILE) == 0) {
            if (text)
                g_ptr_array_add(texts, g_string_free_to_bytes(text));
            text = g_string_new(NULL);
        } else if (text) {
            append_line(text, line, driver, labels);
        }
    }
    if (text)
        g_ptr_array_add(texts, g_string_free_to_bytes(text));
    return texts;
}

GPtrArray *preprocess(project_t *project, const GPtrArray *paths, GHashTable *labels,
                      GError **error) {
    if (paths->len == 0)
        return g_ptr_array_new();
    g_autofree char *driver = write_driver(paths, error);
    if (!driver)
        return NULL;
    g_autofree char *output = NULL;
    while (!(output = run_verilator(project, driver, error)) && find_missing_header(project, error))
        continue;
    g_autoptr(GPtrArray) texts = output ? split_files(output, driver, labels) : NULL;
    g_unlink(driver);
    if (!texts || texts->len == paths->len)
        return g_steal_pointer(&texts);
    g_set_error(error, TENPIN_ERROR, 0, "%s ends inside a comment or an `ifdef",
                (char *)paths->pdata[MIN(MAX(texts->len, 1), paths->len) - 1]);
    return NULL;
}
