/* rtl/design/file_list.h: a list of files and options, as Verilator's -f and -F read it. */
#pragma once
#include "rtl/design/project.h"

bool file_list_read(project_t *project, const char *path, GError **error);
