/* workloads/operation_text.h: an operation as a line of a memory script, and back again. */
#pragma once
#include "io/quantity.h"
#include "workloads/traffic/operation.h"

/* As quantity_parse(), for a number of 32 bits. */
bool word_parse(quantity_t kind, const char *text, uint32_t least, uint32_t most, uint32_t *value,
                GError **error);

/* `words` start with the command, and end with NULL. */
bool operation_parse(char **words, operation_t *operation, GError **error);

/* Adds one line, without its newline. */
void operation_append(GString *text, const operation_t *operation);
