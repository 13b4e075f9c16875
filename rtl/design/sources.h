/* rtl/design/sources.h: the files that a model is built from. Ours are embedded in the program, so
 * that an installed Tenpin needs no checkout. */
#pragma once
#include "io/error.h"

typedef enum {
    RTL_SOURCE_MODULE, /* one of our synthesisable modules */
    RTL_SOURCE_BRIDGE, /* what joins them to the checker */
    RTL_SOURCE_USER,   /* one of the user's files, after the preprocessor */
} rtl_source_kind_t;

typedef struct {
    char *name; /* in the folder of a build */
    GBytes *text;
    rtl_source_kind_t kind;
} rtl_source_t;

/* Our files, as an array of rtl_source_t that frees what its elements hold. */
GArray *rtl_own_sources(void);

/* Whether one of our modules has this name, or a file of this name would hold one. */
bool rtl_is_own_module(const char *name);

bool rtl_source_write(const rtl_source_t *source, const char *folder, GError **error);

/* Writes our modules into a folder, which is made if need be. Writes nothing if that would
 * overwrite a file with other contents. */
bool rtl_sources_export(const char *folder, GError **error);
