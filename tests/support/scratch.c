#include "tests/support/scratch.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/test.h"

static char *folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void) {
    remove_tree(folder);
}

const char *scratch_name(const char *name) {
    if (!folder) {
        folder = g_dir_make_tmp("tenpin-test-XXXXXX", NULL);
        assert_non_null(folder);
        atexit(remove_scratch);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_intern_string(path);
}

const char *scratch_path(const char *name) {
    remove_tree(scratch_name(name));
    return scratch_name(name);
}

const char *scratch_folder(const char *name) {
    const char *path = scratch_path(name);
    assert_int_equal(mkdir(path, 0700), 0);
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    return path;
}

char *read_text(const char *path) {
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return text;
}
