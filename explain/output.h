/* explain/output.h: passes a program's output on, and keeps the latest of it for the page. */
#pragma once
#include <jansson.h>
#include <stdio.h>

#include "explain/host_paths.h"

typedef struct output output_t;

output_t *output_new(host_paths_t *host_paths);
void output_free(output_t *output);

/* The streams that lead to standard output and standard error. */
FILE *output_stream(const output_t *output);
FILE *output_error_stream(const output_t *output);

/* What both have carried since the last call, or its end if that is long. NULL for nothing. */
json_t *output_take(output_t *output);
