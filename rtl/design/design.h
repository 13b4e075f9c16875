/* rtl/design/design.h: the RTL under test: our modules, with the user's in place of some.
 *
 * A module of the user's replaces ours of the same name, whatever its file is called. */
#pragma once
#include "rtl/design/sources.h"

/* What the user asked for. Each list ends with NULL, and may be NULL. */
typedef struct {
    char *const *places; /* folders, lists of files, and files */
    char *const *include_folders;
    char *const *defines;
} rtl_request_t;

typedef struct {
    GArray *sources;    /* of rtl_source_t, in the order that Verilator must read them */
    GPtrArray *changed; /* the names of our modules whose stand-ins differ from them and are used */
    GHashTable *labels; /* the path of each file of the user's, by the name that Verilator knows */
    GPtrArray *inputs;  /* every file of the user's that an output must not overwrite */
    GPtrArray *remarks; /* sentences that tell the user what was taken, and what was not */
    bool has_access_time; /* the top can give the controller wrong data while the chips are slow */
} rtl_design_t;

/* Fails if the request names a place and yet replaces none of our modules. `error` may not be NULL.
 */
rtl_design_t *rtl_design_gather(const rtl_request_t *request, GError **error);
void rtl_design_free(rtl_design_t *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rtl_design_t, rtl_design_free)

/* Whether data from the chips passes through a module of the user's. */
bool rtl_design_handles_data(const rtl_design_t *design);
