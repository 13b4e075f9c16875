/* cli/options.h: a command line, parsed and checked. */
#pragma once
#include "explain/window.h"
#include "io/error.h"
#include "workloads/options.h"

// clang-format off
#define INSPECT_REPORTS(X) \
    X(stack) X(heap) X(object) X(type) X(statics) X(roots) X(locks) X(map) X(translate) X(profile) X(il)
// clang-format on

/* They are bits, so that an option can name the commands that it applies to. */
typedef enum {
    COMMAND_RUN = 1 << 0,
    COMMAND_TRACE = 1 << 1,
    COMMAND_COMPARE = 1 << 2,
    COMMAND_CHECK = 1 << 3,
    COMMAND_RTL_EXPORT = 1 << 4,
    COMMAND_EXPLAIN = 1 << 5,
    COMMAND_INSPECT = 1 << 6,
} command_id_t;

/* Each in the order of its choices in option_table.c. */
enum { LEVEL_PINS, LEVEL_PAGES };
enum { OUTPUT_VCD, OUTPUT_CSV, OUTPUT_LISTING };
enum { OPTION_MATCH_CYCLES, OPTION_MATCH_TRANSFERS, OPTION_MATCH_RESULTS };
enum { OPTION_BOARD_CHIPS, OPTION_BOARD_DENSE };

/* The value of an option that was not given and has no default. */
#define NO_CHOICE UINT32_MAX
#define NO_NUMBER UINT64_MAX

enum { MOST_SEEDS = 100000 };

typedef struct {
    uint64_t first, count; /* `count` is 0 unless given */
} seed_range_t;

/* Lists end with NULL, and are NULL when empty. Text is NULL unless given. */
typedef struct {
    workload_options_t run; /* its `files` and `stats` serve the other commands too */
    char **given;           /* every option, as --name or --name=value */

    /* trace, check and compare */
    char *output;
    uint32_t output_kind, level;
    uint64_t from, to;
    char *watch;
    uint64_t chip;
    char **maps;
    char *part, *timescale;
    bool data_only;
    uint64_t tolerance; /* in picoseconds */
    char **rtl, **rtl_includes, **rtl_defines;
    seed_range_t seeds;
    char *junit, *coverage, *shrink;
    bool build_only;
    uint32_t match, board;

    step_range_t steps; /* explain */

    /* inspect */
    char **reports;
    char *at, *of, *callgrind;
    uint64_t hit;
    bool json, all, traffic;
} options_t;

typedef struct {
    const char *name, *operands, *purpose, *details;
    command_id_t id;
    int (*run)(const options_t *options);
} command_t;

/* `words` follow the command's name. For --help it prints and exits. Clear the options whether or
 * not it succeeds. */
bool options_parse(options_t *options, const command_t *command, char **words, GError **error);

/* Fails if any output would overwrite one of `inputs`. `what` says what they are. */
bool options_spare_inputs(const options_t *options, char *const *inputs, const char *what,
                          GError **error);

void options_clear(options_t *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options_t, options_clear)
