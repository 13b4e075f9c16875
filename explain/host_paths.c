#include "explain/host_paths.h"

#include <stdlib.h>

#include "io/cache.h"
#include "runtime/inspect/inspect.h"
#include "runtime/library/mono/installation.h"
#include "runtime/types/loader.h"
#include "runtime/world/environment.h"

/* A shorter name tells nothing, and numbers in memory would spell it by chance. */
enum { SHORTEST_FOLDER = 4 };

/* A folder's name in one encoding. */
typedef struct {
    uint8_t *bytes;
    size_t size, unit; /* a unit is 1 byte in UTF-8, and 2 in UTF-16 */
} spelling_t;

struct host_paths {
    GHashTable *folders;
    GArray *spellings; /* spelling_t */
    size_t longest;
    bool starts_one[256], is_in_one[256]; /* by byte */
    const process_t *process;
    guint assembly_count;
    bool were_hidden;
};

/* Takes over `bytes`. */
static void add_spelling(host_paths_t *paths, void *bytes, size_t units, size_t unit) {
    spelling_t spelling = {bytes, units * unit, unit};
    g_array_append_val(paths->spellings, spelling);
    paths->longest = MAX(paths->longest, spelling.size);
    paths->starts_one[spelling.bytes[0]] = true;
    for (size_t i = 0; i < spelling.size; i++)
        paths->is_in_one[spelling.bytes[i]] = spelling.bytes[i] != 0;
}

static void add_spellings(host_paths_t *paths, const char *folder) {
    g_autofree char *valid = g_utf8_make_valid(folder, -1);
    glong units = 0;
    gunichar2 *wide = g_utf8_to_utf16(valid, -1, NULL, &units, NULL);
    add_spelling(paths, wide, (size_t)units, sizeof *wide);
    add_spelling(paths, g_strdup(valid), strlen(valid), 1);
    GString *literal = g_string_new(valid); /* as IL and JSON write a Windows path */
    if (g_string_replace(literal, "\\", "\\\\", 0))
        add_spelling(paths, g_strdup(literal->str), literal->len, 1);
    g_string_free(literal, TRUE);
}

/* Cuts off the last name of a Linux or Windows path. Returns false if it has only one. */
static bool go_up(char *path) {
    for (size_t i = strlen(path); i-- > 0;) {
        if (path[i] == '/' || path[i] == '\\') {
            path[i] = '\0';
            return true;
        }
    }
    return false;
}

/* Every program sees these, whatever the host has there. */
static bool is_made_up(const char *folder) {
    return g_str_has_prefix(GUEST_LIBRARY_FOLDER, folder) || !strcmp(folder, GUEST_PROGRAM_FOLDER);
}

/* The folders above it are added too, except the topmost, such as /home or C:\Users. */
static void add_folder(host_paths_t *paths, const char *path) {
    g_autofree char *folder = g_strdup(path);
    while (strlen(folder) >= SHORTEST_FOLDER && !is_made_up(folder) &&
           g_hash_table_add(paths->folders, g_strdup(folder))) {
        add_spellings(paths, folder);
        g_autofree char *above = go_up(folder) ? g_strdup(folder) : NULL;
        if (!above || !go_up(above) || strlen(above) <= strlen("C:"))
            return;
    }
}

static void add_folder_of(host_paths_t *paths, const char *file) {
    g_autofree char *folder = g_strdup(file);
    if (go_up(folder))
        add_folder(paths, folder);
}

/* Adds a folder of this host, or the one that holds a file, both with and without its links. */
static void add_local(host_paths_t *paths, const char *given) {
    g_autofree char *real = given ? realpath(given, NULL) : NULL;
    if (!real)
        return;
    g_autofree char *absolute = g_canonicalize_filename(given, NULL);
    __auto_type add = g_file_test(real, G_FILE_TEST_IS_DIR) ? add_folder : add_folder_of;
    add(paths, real);
    add(paths, absolute);
}

/* An argument or a variable may be a path or end in =PATH, and may name a file yet to be made. */
static void add_mentioned(host_paths_t *paths, char **words) {
    for (; words && *words; words++) {
        const char *value = strstr(*words, "=/");
        const char *path = **words != '/' && value ? value + 1 : *words;
        if (*path != '/')
            continue;
        g_autofree char *existing = g_strdup(path);
        while (!g_file_test(existing, G_FILE_TEST_EXISTS) && go_up(existing))
            continue;
        add_local(paths, existing);
    }
}

static void clear_spelling(void *spelling) {
    g_free(((spelling_t *)spelling)->bytes);
}

host_paths_t *host_paths_new(const workload_options_t *options) {
    host_paths_t *paths = g_new0(host_paths_t, 1);
    paths->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    paths->spellings = g_array_new(false, false, sizeof(spelling_t));
    g_array_set_clear_func(paths->spellings, clear_spelling);
    char **const lists[] = {options->files, options->references, options->folders};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **path = lists[i]; path && *path; path++)
            add_local(paths, *path);
    g_autofree char *cache = cache_path("");
    add_local(paths, cache);
    add_local(paths, options->class_library);
    add_mentioned(paths, options->arguments);
    add_mentioned(paths, options->environment);
    if (options->folders || options->arguments || options->environment) {
        add_local(paths, ".");
        add_local(paths, g_get_home_dir());
    }
    return paths;
}

void host_paths_free(host_paths_t *paths) {
    g_hash_table_unref(paths->folders);
    g_array_unref(paths->spellings);
    g_free(paths);
}

/* The longest folder that the text starts with, in whole names; or NULL. */
static const spelling_t *folder_at(const host_paths_t *paths, const uint8_t *text, size_t size) {
    const spelling_t *found = NULL;
    for (guint i = 0; i < paths->spellings->len; i++) {
        const spelling_t *each = &g_array_index(paths->spellings, spelling_t, i);
        if (each->size <= size && (!found || each->size > found->size) &&
            memcmp(text, each->bytes, each->size) == 0 &&
            (each->size == size || !g_ascii_isalnum(text[each->size])))
            found = each;
    }
    return found;
}

/* Returns whether there were any. */
static bool hide_folders(const host_paths_t *paths, uint8_t *text, size_t size) {
    bool has_any = false;
    for (size_t at = 0; at < size; at++) {
        const spelling_t *folder =
            paths->starts_one[text[at]] ? folder_at(paths, text + at, size - at) : NULL;
        for (size_t i = 0; folder && i < folder->size; i++)
            text[at + i] = i % folder->unit ? 0 : '*';
        has_any |= folder != NULL;
    }
    return has_any;
}

void host_paths_hide(host_paths_t *paths, void *text, size_t size) {
    paths->were_hidden |= hide_folders(paths, text, size);
}

static bool may_be_in_a_folder(const host_paths_t *paths, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (paths->is_in_one[bytes[i]])
            return true;
    return false;
}

void host_paths_hide_copy(host_paths_t *paths, vaddr_t address, void *data, uint32_t size) {
    uint8_t *copy = data;
    if (!paths->process || !may_be_in_a_folder(paths, copy, size))
        return;
    /* A name may begin before these bytes, and end after them. */
    uint32_t before = MIN(address, (uint32_t)paths->longest);
    uint32_t total = before + size + (uint32_t)paths->longest;
    g_autofree uint8_t *around = g_malloc0((size_t)total + size);
    for (uint32_t done = 0, part; done < total; done += part) {
        part = bytes_in_page(address - before + done, total - done);
        process_peek_unfiltered(paths->process, address - before + done, around + done, part);
    }
    const uint8_t *plain = memcpy(around + total, around + before, size);
    if (!hide_folders(paths, around, total))
        return;
    for (uint32_t i = 0; i < size; i++) {
        if (copy[i] == plain[i] && copy[i] != around[before + i]) {
            copy[i] = around[before + i];
            paths->were_hidden = true;
        }
    }
}

static void filter_peek(void *paths, vaddr_t address, void *data, uint32_t size) {
    host_paths_hide_copy(paths, address, data, size);
}

/* It accepts no file, so the search goes through them all. */
static bool note_source(const char *file, const void *paths) {
    if (*file == '/' || *file == '\\' || (g_ascii_isalpha(*file) && file[1] == ':'))
        add_folder_of((host_paths_t *)paths, file);
    return false;
}

void host_paths_follow(host_paths_t *paths, runtime_t *rt) {
    paths->process = rt->process;
    process_filter_peeks(rt->process, filter_peek, paths);
    bool has_new_sources = false;
    for (GPtrArray *all = rt->loader->assemblies; paths->assembly_count < all->len;)
        has_new_sources |= !((assembly_t *)all->pdata[paths->assembly_count++])->in_library;
    if (has_new_sources)
        inspect_next_line(rt, note_source, paths, 0);
}

bool host_paths_were_hidden(const host_paths_t *paths) {
    return paths->were_hidden;
}
