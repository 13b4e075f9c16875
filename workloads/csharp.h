/* workloads/csharp.h: compiles C#, through a cache that is keyed by content. */
#pragma once
#include "workloads/compilers.h"

typedef struct {
    char **sources;
    char **references; /* may be NULL */
    bool optimize, checked;
    compiler_id_t compiler;
    const char *class_library; /* may be NULL */
} csharp_job_t;

/* Returns the assembly's path, which the caller frees. On failure the message holds the compiler's
 * errors. Any number of processes may share the cache. */
char *csharp_compile(const csharp_job_t *job, GError **error);

/* The name under which the compiler sees paths[index], and so the one in the symbols. */
char *csharp_copy_name(char **paths, unsigned index);

/* Whether a source starts with a UTF-16 byte order mark. The compilers read any other as UTF-8. */
bool csharp_is_utf16(GBytes *source);
