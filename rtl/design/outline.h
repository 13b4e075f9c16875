/* rtl/design/outline.h: what a Verilog text declares and names. That is enough to put files in
 * order and to see which are needed, and Verilator does all the real parsing. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Each table is a set of names. */
typedef struct {
    GHashTable *units;    /* its modules, interfaces, programs, primitives and packages */
    GHashTable *packages; /* the last kind alone */
    GHashTable *words;    /* every identifier and keyword */
    GHashTable *defined;  /* the macros that it defines */
    GHashTable *expanded; /* those that it uses */
    GHashTable *tested;   /* those that it asks about with `ifdef and its kin */
    GHashTable *included; /* the base names of the files that it includes */
    bool has_more;        /* there is something outside those units, such as a typedef */
} outline_t;

outline_t *outline_of(const char *text, size_t length);
void outline_free(outline_t *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outline_t, outline_free)

/* Whether two sets share a name. */
bool sets_meet(GHashTable *one, GHashTable *other);

static inline bool outline_mentions(const outline_t *outline, GHashTable *units) {
    return sets_meet(units, outline->words);
}

/* Whether a text must be read after another, for its packages or for its macros. */
bool outline_follows(const outline_t *later, const outline_t *earlier);
