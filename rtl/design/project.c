#include "rtl/design/project.h"

#include <string.h>

#include "rtl/design/file_list.h"
#include "waveforms/io/file.h"

/* A folder may be someone's home, so the search below it stops after this many. */
enum { MOST_SUBFOLDERS = 1000 };

static void clear_spare(void *element) {
    spare_file_t *spare = element;
    g_free(spare->path);
    outline_free(spare->outline);
}

project_t *project_create(void) {
    project_t *project = g_new0(project_t, 1);
    GPtrArray **lists[] = {
        &project->files, &project->include_folders, &project->subfolders,     &project->defines,
        &project->seen,  &project->lists,           &project->ignored_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_ptr_array_new_with_free_func(g_free);
    project->spares = g_array_new(false, false, sizeof(spare_file_t));
    g_array_set_clear_func(project->spares, clear_spare);
    return project;
}

void project_free(project_t *project) {
    GPtrArray *lists[] = {
        project->files, project->include_folders, project->subfolders,     project->defines,
        project->seen,  project->lists,           project->ignored_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_array_unref(project->spares);
    g_free(project);
}

bool is_verilog_file(const char *path) {
    return has_extension(path, ".sv") || has_extension(path, ".v");
}

bool is_vhdl_file(const char *path) {
    return has_extension(path, ".vhd") || has_extension(path, ".vhdl");
}

static bool is_header(const char *path) {
    return has_extension(path, ".svh") || has_extension(path, ".vh");
}

static outline_t *read_outline(const char *path, GError **error) {
    g_autoptr(GBytes) text = file_read(path, error);
    if (!text)
        return NULL;
    size_t length = 0;
    const char *bytes = g_bytes_get_data(text, &length);
    if (!memchr(bytes, '\0', length))
        return outline_of(bytes, length);
    g_set_error(error, TENPIN_ERROR, 0, "%s is not plain text; save it as UTF-8", path);
    return NULL;
}

/* ---- Single files ---- */

bool project_add_file(project_t *project, const char *path, GError **error) {
    if (is_vhdl_file(path))
        return FAIL(error, "%s is VHDL, and Verilator reads only Verilog and SystemVerilog", path);
    g_autoptr(outline_t) readable = read_outline(path, error);
    if (!readable)
        return false;
    for (guint i = 0; i < project->files->len; i++)
        if (is_same_file(project->files->pdata[i], path))
            return true;
    g_ptr_array_add(project->files, g_strdup(path));
    return true;
}

bool project_add_spare(project_t *project, const char *path, GError **error) {
    spare_file_t spare = {.outline = read_outline(path, error)};
    if (!spare.outline)
        return false;
    spare.path = g_strdup(path);
    g_array_append_val(project->spares, spare);
    return true;
}

/* ---- Folders ---- */

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Hidden files, such as an editor's, are left out. */
static GPtrArray *list_folder(const char *folder, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    return paths;
}

static bool has_spare_for(const project_t *project, const char *unit) {
    for (guint i = 0; i < project->spares->len; i++)
        if (g_hash_table_contains(g_array_index(project->spares, spare_file_t, i).outline->units,
                                  unit))
            return true;
    return false;
}

bool project_add_search_folder(project_t *project, const char *path, GError **error) {
    g_autoptr(GPtrArray) paths = list_folder(path, error);
    if (!paths)
        return false;
    g_ptr_array_add(project->include_folders, g_strdup(path));
    for (guint i = 0; i < paths->len; i++) {
        if (!is_verilog_file(paths->pdata[i]))
            continue;
        g_autofree char *stem = g_path_get_basename(paths->pdata[i]);
        *strrchr(stem, '.') = '\0';
        if (!has_spare_for(project, stem)) /* the first folder that has a module gives it */
            project_add_spare(project, paths->pdata[i], NULL);
    }
    return true;
}

/* What cannot be read there is not an error, and is named with the rest that is not read. */
static void add_subfolder(project_t *project, const char *folder) {
    bool is_searched =
        project->subfolders->len < MOST_SUBFOLDERS && !g_file_test(folder, G_FILE_TEST_IS_SYMLINK);
    g_autoptr(GPtrArray) paths = is_searched ? list_folder(folder, NULL) : NULL;
    g_ptr_array_add(paths ? project->subfolders : project->seen, g_strdup(folder));
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_subfolder(project, path);
        else if (is_verilog_file(path) || is_header(path) || is_vhdl_file(path))
            g_ptr_array_add(project->seen, g_strdup(path));
        if (is_verilog_file(path))
            project_add_spare(project, path, NULL);
    }
}

/* Without this, our own module would stand in for theirs, and pass. */
static bool check_vhdl(project_t *project, const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autofree char *name = g_path_get_basename(path);
    bool is_replacement =
        g_ascii_strncasecmp(name, "tenpin_", strlen("tenpin_")) == 0 ||
        (g_file_get_contents(path, &text, NULL, NULL) &&
         g_regex_match_simple("^\\s*entity\\s+tenpin_", text,
                              G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0));
    return !is_replacement || project_add_file(project, path, error);
}

/* Macros must be defined before they are used, and mostly come from the files that go first. */
enum { RANK_NO_UNITS, RANK_PACKAGES, RANK_ADDITION, RANK_REPLACEMENT, RANK_COUNT };

static int rank_of(const spare_file_t *file) {
    g_autofree char *name = g_path_get_basename(file->path);
    if (g_hash_table_size(file->outline->units) == 0)
        return RANK_NO_UNITS;
    if (g_hash_table_size(file->outline->packages))
        return RANK_PACKAGES;
    return g_str_has_prefix(name, "tenpin_") ? RANK_REPLACEMENT : RANK_ADDITION;
}

static bool is_included(const project_t *folder, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    for (guint i = 0; i < folder->spares->len; i++)
        if (g_hash_table_contains(g_array_index(folder->spares, spare_file_t, i).outline->included,
                                  name))
            return true;
    return false;
}

/* `folder` holds them, and the headers, as spares. A file that another includes stays one. */
static bool add_in_order(project_t *project, const project_t *folder, GError **error) {
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        for (guint i = 0; i < folder->spares->len; i++) {
            const spare_file_t *file = &g_array_index(folder->spares, spare_file_t, i);
            bool is_spare = is_header(file->path) || is_included(folder, file->path);
            if (rank_of(file) == rank &&
                !(is_spare ? project_add_spare : project_add_file)(project, file->path, error))
                return false;
        }
    }
    return true;
}

static bool add_folder(project_t *project, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = list_folder(folder, error);
    if (!paths)
        return false;
    g_ptr_array_add(project->include_folders, g_strdup(folder));
    g_autoptr(project_t) found = project_create();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            add_subfolder(project, path);
            continue;
        }
        g_ptr_array_add(project->seen, g_strdup(path));
        if (is_vhdl_file(path) && !check_vhdl(project, path, error))
            return false;
        if ((is_verilog_file(path) || is_header(path)) && !project_add_spare(found, path, error))
            return false;
    }
    return add_in_order(project, found, error);
}

bool project_add(project_t *project, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(project, path, error);
    if (is_verilog_file(path) || is_header(path) || is_vhdl_file(path))
        return project_add_file(project, path, error);
    return file_list_read(project, path, error);
}
