/* rtl/design/tool.h: runs Verilator or the C++ compiler, which the environment may name as
 * TENPIN_VERILATOR and TENPIN_CXX. */
#pragma once
#include "io/error.h"

/* A variable of the environment, unless it is unset or empty. */
const char *tool_setting(const char *name, const char *otherwise);

static inline const char *tool_verilator(void) {
    return tool_setting("TENPIN_VERILATOR", "verilator");
}

/* `arguments` ends with NULL. */
GStrvBuilder *tool_command(const char *program, const char *const *arguments);
void tool_add_joined(GStrvBuilder *command, const char *first, const char *second);

/* Runs it in `folder`, or here if that is NULL, and returns its output. Takes the builder. */
char *tool_run(const char *folder, GStrvBuilder *command, GError **error);
