/* workloads/script.h: what memory scripts and pin scripts share: a command on each line, words
 * apart by white space, and comments from # on. */
#pragma once
#include "io/line_reader.h"

typedef struct {
    const char *name;
    const char *operands; /* for the message when there are too few or too many */
    unsigned least, most;
    /* `words` follow the name, which is words[-1], and end with NULL. */
    bool (*parse)(void *script, char **words, uint32_t line, GError **error);
} script_command_t;

/* Hands each line to its command. `commands` ends with a row that has no name. */
bool script_read(const char *path, const script_command_t *commands, void *script, GError **error);
