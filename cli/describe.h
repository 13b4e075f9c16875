/* cli/describe.h: the manual page and the bash completion, made from what --help is made from. */
#pragma once
#include "cli/options.h"

/* Each prints to standard output. `workloads` is the text that several commands share. */
void print_manual(const command_t *commands, size_t count, const char *workloads);
void print_completion(const command_t *commands, size_t count);
