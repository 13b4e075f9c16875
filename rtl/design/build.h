/* rtl/design/build.h: turns a design into a shared object with Verilator, and caches it by content.
 *
 * TENPIN_CXXFLAGS adds to the flags that compile the model. Any number of processes may share a
 * cache. */
#pragma once
#include "rtl/design/design.h"

typedef struct {
    const rtl_design_t *design;
    const char *cache_folder;
    const char *shipped_folder; /* models built with the product; may be NULL */
    void (*on_build)(void);     /* told that the model is in neither folder; may be NULL */
    bool counts_coverage;
} rtl_build_t;

/* The path of the model, which is built first if need be. The caller frees it. `parameters` are the
 * top module's, as Name=value, and end with NULL. */
char *rtl_build(const rtl_build_t *build, const char *const *parameters, GError **error);

/* The usual cache, under $XDG_CACHE_HOME. The caller frees it. */
char *rtl_cache_folder(void);
