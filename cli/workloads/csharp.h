/* cli/workloads/csharp.h: compiles C# with mcs, through a cache that is keyed by content. */
#pragma once
#include "waveforms/io/error.h"

typedef struct {
    char **sources;
    char **references; /* may be NULL */
    bool optimize, checked;
} csharp_job_t;

/* Returns the assembly's path, which the caller frees. On failure the message holds the compiler's
 * errors. Any number of processes may share the cache. */
char *csharp_compile(const csharp_job_t *job, GError **error);
