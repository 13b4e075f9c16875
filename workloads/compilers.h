/* workloads/compilers.h: finds a C# compiler, and says how to run it. */
#pragma once
#include <stdint.h>

#include "io/error.h"

typedef enum { COMPILER_MCS, COMPILER_ROSLYN } compiler_id_t;
#define COMPILER_NAMES "mcs|roslyn"

/* The compiler's working folder, by a name that is the same for every build and needs no quoting.
 */
#define COMPILER_FOLDER "/proc/self/cwd"

/* Something that the compiler needs in its working folder. */
typedef struct {
    const char *name;
    const void *bytes;
    size_t size;
} compiler_file_t;

/* Lists end with NULL. */
typedef struct {
    GStrv command, environment;
    /* The arguments that name the libraries, for each attempt in turn. The second may be NULL. */
    GStrv libraries[2];
    GStrv inputs;             /* the installed files that decide what comes out */
    compiler_file_t files[2]; /* those in use have a name */
    const char *advice;       /* to follow its errors */
} compiler_t;

const char *compiler_name(compiler_id_t id);

/* That of $TENPIN_COMPILER; or else Roslyn if there is a .NET SDK, and mcs if not. */
bool compiler_default(uint32_t *id, GError **error);

/* `class_library` is as for library_find(). Clear the compiler whether or not it succeeds. */
bool compiler_find(compiler_t *compiler, compiler_id_t id, const char *class_library,
                   GError **error);
void compiler_clear(compiler_t *compiler);
