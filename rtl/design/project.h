/* rtl/design/project.h: the user's Verilog as they keep it: folders, lists and single files. */
#pragma once
#include "io/error.h"
#include "rtl/design/outline.h"

typedef struct {
    char *path;
    outline_t *outline;
    bool may_replace; /* as a spare, it may stand in for a module of ours */
} project_file_t;

/* Paths are as the user would write them here. */
typedef struct {
    GArray *files;
    GArray *spares; /* read only if the design uses one of their units, and lacks it */
    GPtrArray *include_folders;
    GPtrArray *subfolders; /* where to look for a header that is in no include folder */
    GPtrArray *defines;    /* NAME or NAME=VALUE */
    GPtrArray *seen;       /* every file that the user might expect to be read */
    GPtrArray *lists;
    GPtrArray *ignored_options;
} project_t;

project_t *project_create(void);
void project_free(project_t *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(project_t, project_free)

/* A folder, a Verilog file, or else a list of files and options as Verilator's -f takes it. */
bool project_add(project_t *project, const char *path, GError **error);

bool project_add_file(project_t *project, const char *path, GError **error);
bool project_add_spare(project_t *project, const char *path, bool may_replace, GError **error);

/* As for Verilator's -I and -y, it holds headers, and modules in files of their own names. */
bool project_add_search_folder(project_t *project, const char *path, GError **error);

/* The paths of its files, borrowed, each after those whose packages and macros it uses. */
GPtrArray *project_reading_order(const project_t *project);

static inline const project_file_t *file_at(const GArray *files, guint index) {
    return &g_array_index(files, project_file_t, index);
}

bool is_verilog_file(const char *path);
bool is_vhdl_file(const char *path);
