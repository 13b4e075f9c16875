/* rtl/sources.h: the files that a model is built from. Ours are embedded in the program, so that an
 * installed Tenpin needs no checkout. */
#pragma once
#include "waveforms/io/error.h"

typedef enum {
    RTL_SOURCE_MODULE,      /* one of our synthesisable modules */
    RTL_SOURCE_BRIDGE,      /* what joins them to the checker */
    RTL_SOURCE_REPLACEMENT, /* the user's file in place of one of our modules */
    RTL_SOURCE_ADDITION,    /* any other Verilog file in the user's folder */
} rtl_source_kind_t;

typedef struct {
    char *name;
    GBytes *text;
    rtl_source_kind_t kind;
    bool is_changed; /* a replacement whose text is not ours */
} rtl_source_t;

/* Whether a file of this name in the user's folder is read. */
bool rtl_is_source(const char *name);

/* An array of rtl_source_t in the order that Verilator should read them: our files, overlaid with
 * those in `user_folder` unless that is NULL. Fails if the folder replaces none of our modules. */
GArray *rtl_sources_gather(const char *user_folder, GError **error);

bool rtl_source_write(const rtl_source_t *source, const char *folder, GError **error);

/* Writes our modules into a folder, which is made if need be. Writes nothing if that would
 * overwrite a file with other contents. */
bool rtl_sources_export(const char *folder, GError **error);
