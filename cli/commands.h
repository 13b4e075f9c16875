/* cli/commands.h: each command takes its parsed options and returns the exit status. */
#pragma once
#include "cli/options.h"

int command_run(const options_t *options);
int command_trace(const options_t *options);
int command_explain(const options_t *options);
int command_compare(const options_t *options);
int command_inspect(const options_t *options);
int command_check(const options_t *options);
int command_rtl_export(const options_t *options);
