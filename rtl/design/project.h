/* rtl/design/project.h: the user's Verilog as they keep it: folders, lists and single files. */
#pragma once
#include "rtl/design/outline.h"
#include "waveforms/io/error.h"

/* A file that is read only if the design uses one of its units, and nothing else declares that. */
typedef struct {
    char *path;
    outline_t *outline;
} spare_file_t;

/* Paths are as the user would write them here. */
typedef struct {
    GPtrArray *files; /* in the order of reading */
    GArray *spares;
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
bool project_add_spare(project_t *project, const char *path, GError **error);

/* As for Verilator's -I and -y, it holds headers, and modules in files of their own names. */
bool project_add_search_folder(project_t *project, const char *path, GError **error);

bool is_verilog_file(const char *path);
bool is_vhdl_file(const char *path);
