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
    GHashTable *included; /* the base names of the files that it includes */
    bool has_more;        /* there is something outside those units, such as a typedef */
} outline_t;

outline_t *outline_of(const char *text, size_t length);
void outline_free(outline_t *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outline_t, outline_free)

/* Whether the text names any in a set of units. */
bool outline_mentions(const outline_t *outline, GHashTable *units);
