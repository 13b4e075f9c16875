/* workloads/source_text.h: a program's source, to be shown. */
#pragma once
#include "workloads/options.h"

/* The source of the workload that this is the path or the shown name of; or NULL. */
const char *source_given_as(const workload_options_t *options, const char *name);

/* Whether one path ends with the other, in whole names. */
bool is_same_source(const char *one, const char *other);

/* The compiler saw a copy, perhaps under a plainer name. This is the user's name for it, without
 * its folder; or `file`, where that would be ambiguous or not UTF-8. */
const char *source_name(const workload_options_t *options, const char *file);

/* The last name of a path in symbols, which may have been made on Windows. */
const char *source_without_folder(const char *file);

/* The file that the user gave, for either of its names; or else that name. */
const char *source_path(const workload_options_t *options, const char *file);

/* The file that symbols name, as valid UTF-8 with no byte order mark, which the caller frees. NULL
 * if it cannot be read, or is over 2MB. Symbols and #line can name anything, and a page is made to
 * be sent to others, so it must also be an ordinary file that is named like source. */
char *source_text_read(const workload_options_t *options, const char *file);
