#include "rtl/design/project.h"

#include <string.h>

#include "io/file.h"
#include "rtl/design/file_list.h"
#include "rtl/design/sources.h"

/* A folder may be someone's home, so the search below it stops after this many. */
enum { MOST_SUBFOLDERS = 1000 };

static void clear_file(void *element) {
    project_file_t *file = element;
    g_free(file->path);
    outline_free(file->outline);
}

static GArray *new_file_list(void) {
    GArray *files = g_array_new(false, false, sizeof(project_file_t));
    g_array_set_clear_func(files, clear_file);
    return files;
}

project_t *project_create(void) {
    project_t *project = g_new0(project_t, 1);
    GPtrArray **lists[] = {&project->include_folders, &project->subfolders,
                           &project->defines,         &project->seen,
                           &project->lists,           &project->ignored_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_ptr_array_new_with_free_func(g_free);
    project->files = new_file_list();
    project->spares = new_file_list();
    return project;
}

void project_free(project_t *project) {
    GPtrArray *lists[] = {project->include_folders, project->subfolders,
                          project->defines,         project->seen,
                          project->lists,           project->ignored_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_array_unref(project->files);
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

static bool add_to(GArray *files, const char *path, bool may_replace, GError **error) {
    if (is_vhdl_file(path))
        return FAIL(error, "%s is VHDL, and Verilator reads only Verilog and SystemVerilog", path);
    project_file_t file = {.outline = read_outline(path, error), may_replace};
    if (!file.outline)
        return false;
    file.path = g_strdup(path);
    g_array_append_val(files, file);
    return true;
}

bool project_add_file(project_t *project, const char *path, GError **error) {
    for (guint i = 0; i < project->files->len; i++)
        if (is_same_file(file_at(project->files, i)->path, path))
            return true;
    return add_to(project->files, path, true, error);
}

bool project_add_spare(project_t *project, const char *path, bool may_replace, GError **error) {
    return add_to(project->spares, path, may_replace, error);
}

static void put_in_order(const GArray *files, guint index, bool *is_placed, GPtrArray *order) {
    if (is_placed[index])
        return;
    is_placed[index] = true;
    for (guint other = 0; other < files->len; other++)
        if (outline_follows(file_at(files, index)->outline, file_at(files, other)->outline))
            put_in_order(files, other, is_placed, order);
    g_ptr_array_add(order, file_at(files, index)->path);
}

GPtrArray *project_reading_order(const project_t *project) {
    GPtrArray *order = g_ptr_array_new();
    g_autofree bool *is_placed = g_new0(bool, project->files->len);
    for (guint i = 0; i < project->files->len; i++)
        put_in_order(project->files, i, is_placed, order);
    return order;
}

/* Without this, our own module would stand in for theirs, and pass. */
static bool check_vhdl(project_t *project, const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autofree char *name = g_path_get_basename(path);
    bool is_replacement =
        rtl_is_own_module(name) ||
        (g_file_get_contents(path, &text, NULL, NULL) &&
         g_regex_match_simple("^\\s*entity\\s+tenpin_", text,
                              G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0));
    return !is_replacement || project_add_file(project, path, error);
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
        if (file_at(project->spares, i)->may_replace &&
            g_hash_table_contains(file_at(project->spares, i)->outline->units, unit))
            return true;
    return false;
}

bool project_add_search_folder(project_t *project, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = list_folder(folder, error);
    if (!paths)
        return false;
    g_ptr_array_add(project->include_folders, g_strdup(folder));
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (is_vhdl_file(path) && !check_vhdl(project, path, error))
            return false;
        if (is_vhdl_file(path) || is_verilog_file(path))
            g_ptr_array_add(project->seen, g_strdup(path));
        if (!is_verilog_file(path))
            continue;
        g_autofree char *stem = g_path_get_basename(path);
        *strrchr(stem, '.') = '\0';
        /* The first folder that has a module gives it. */
        if (!has_spare_for(project, stem) &&
            !project_add_spare(project, path, true, rtl_is_own_module(stem) ? error : NULL) &&
            *error)
            return false;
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
            project_add_spare(project, path, false, NULL);
    }
}

/* Macros must be defined before they are used, and mostly come from the files that go first. */
enum { RANK_NO_UNITS, RANK_PACKAGES, RANK_ADDITION, RANK_REPLACEMENT, RANK_COUNT };

static int rank_of(const project_file_t *file) {
    g_autofree char *name = g_path_get_basename(file->path);
    if (g_hash_table_size(file->outline->units) == 0)
        return RANK_NO_UNITS;
    if (g_hash_table_size(file->outline->packages))
        return RANK_PACKAGES;
    return rtl_is_own_module(name) ? RANK_REPLACEMENT : RANK_ADDITION;
}

static gboolean is_ours(void *unit, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *context) {
    return rtl_is_own_module(unit);
}

static bool is_starting_point(const project_file_t *file) {
    int rank = rank_of(file);
    return !is_header(file->path) && (rank == RANK_NO_UNITS || rank == RANK_REPLACEMENT ||
                                      g_hash_table_find(file->outline->units, is_ours, NULL) ||
                                      g_hash_table_contains(file->outline->words, "bind"));
}

/* A testbench's macros must not change the design, so a test of a macro needs only a package. */
static bool needs(const project_file_t *user, const project_file_t *file) {
    g_autofree char *name = g_path_get_basename(file->path);
    const outline_t *outline = file->outline;
    return g_hash_table_contains(user->outline->included, name) ||
           outline_mentions(user->outline, outline->units) ||
           outline_follows(user->outline, outline) ||
           (g_hash_table_size(outline->packages) &&
            sets_meet(outline->defined, user->outline->tested));
}

static void mark_needed(const GArray *files, guint index, bool *is_needed) {
    if (is_needed[index])
        return;
    is_needed[index] = true;
    for (guint other = 0; other < files->len; other++)
        if (needs(file_at(files, index), file_at(files, other)))
            mark_needed(files, other, is_needed);
}

static bool is_included(const GArray *files, const bool *is_needed, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    for (guint i = 0; i < files->len; i++)
        if (is_needed[i] && g_hash_table_contains(file_at(files, i)->outline->included, name))
            return true;
    return false;
}

/* A file that nothing needs, such as a testbench, becomes a spare. So does one that is included. */
static bool add_needed(project_t *project, const GArray *files, GError **error) {
    g_autofree bool *is_needed = g_new0(bool, files->len);
    for (guint i = 0; i < files->len; i++)
        if (is_starting_point(file_at(files, i)))
            mark_needed(files, i, is_needed);
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        for (guint i = 0; i < files->len; i++) {
            const char *path = file_at(files, i)->path;
            if (rank_of(file_at(files, i)) != rank)
                continue;
            bool is_spare = !is_needed[i] || is_header(path) || is_included(files, is_needed, path);
            if (is_spare ? !project_add_spare(project, path, true, error)
                         : !project_add_file(project, path, error))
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
    g_autoptr(GArray) found = new_file_list();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            add_subfolder(project, path);
            continue;
        }
        g_ptr_array_add(project->seen, g_strdup(path));
        if (is_vhdl_file(path) && !check_vhdl(project, path, error))
            return false;
        if ((is_verilog_file(path) || is_header(path)) && !add_to(found, path, true, error))
            return false;
    }
    return add_needed(project, found, error);
}

bool project_add(project_t *project, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(project, path, error);
    if (is_verilog_file(path) || is_header(path) || is_vhdl_file(path))
        return project_add_file(project, path, error);
    return file_list_read(project, path, error);
}
