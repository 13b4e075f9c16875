/* world/environment.h: the guest's variables, arguments and chance, which are the same on every
 * host. */
#pragma once
#include "runtime/base/state.h"

/* Where the guest sees its own assembly, wherever that is on the host. */
#define GUEST_PROGRAM_FOLDER "/app"

#define GUEST_MACHINE_NAME "tenpin"
#define GUEST_SYSTEM_VERSION "1.0.0.0"

void environment_create(runtime_t *rt);
void environment_destroy(runtime_t *rt);

/* The name may be NULL. */
const char *variable_or(runtime_t *rt, const char *name, const char *otherwise);

/* The guest's TMPDIR, or /tmp. */
const char *temporary_folder(runtime_t *rt);

/* An empty value removes the variable. */
void environment_set(runtime_t *rt, const char *name, const char *value);

/* A string[]. */
vaddr_t environment_names(runtime_t *rt);

/* A string[] of the program's path and its arguments. */
vaddr_t command_line_words(runtime_t *rt);

/* Writes bytes of the sequence that --seed picks. */
void store_random_bytes(runtime_t *rt, vaddr_t address, uint32_t count);
