/* cli/source_text.h: a program's source, to be shown. */
#pragma once

/* The file as valid UTF-8 with no byte order mark, which the caller frees. NULL if it cannot be
 * read, or is not an ordinary file: symbols may name anything. */
char *source_text_read(const char *path);
