/* cli/option_table.h: every option once: its help, where it applies, and how its value is kept. */
#pragma once
#include "cli/options.h"
#include "io/quantity.h"

typedef struct option option_t;
typedef bool option_setter_t(const option_t *option, const char *text, void *field, GError **error);

struct option {
    const char *name;
    const char *value; /* as help shows it; for a choice, the choices. NULL for a flag */
    const char *help;
    unsigned commands, workloads;
    option_setter_t *set;
    size_t offset, size; /* of its field in options_t */
    quantity_t quantity;
    uint64_t least, most;
    char letter;
    const char *words; /* what completion offers, where `value` does not list it */
};

/* Ends with a row that has no name. */
extern const option_t option_table[];
