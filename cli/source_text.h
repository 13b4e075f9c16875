/* cli/source_text.h: a program's source, to be shown. */
#pragma once
#include "cli/options.h"

/* Whether the user means the file that symbols name. A name that is none of the workload's own
 * sources matches if either path ends with the other. */
bool source_is_meant(const options_t *options, const char *file, const char *meant);

/* The compiler saw a copy, perhaps under a plainer name. This is the user's name for it, without
 * its folder; or `file`, where that would be ambiguous or not UTF-8. */
const char *source_name(const options_t *options, const char *file);

/* The file that the user gave, for either of its names; or else that name. */
const char *source_path(const options_t *options, const char *file);

/* The file that symbols name, as valid UTF-8 with no byte order mark, which the caller frees. NULL
 * if it cannot be read, or is over 2MB. Symbols and #line can name anything, and a page is made to
 * be sent to others, so it must also be an ordinary file that is named like source. */
char *source_text_read(const options_t *options, const char *file);
