#include "waveforms/part_file.h"

#include <string.h>

#include "io/line_reader.h"
#include "io/quantity.h"

#define LONGEST_TIME NANOSECONDS(1000000)

static const struct {
    const char *name, *lines;
} BUILT_IN[] = {
    {"AS6C1008-55", /* Alliance Memory, 128K x 8 */
     "tRC 55\ntAA 55\ntACE 55\ntOE 30\ntOHZ 20\ntCHZ 20\n"
     "tWC 55\ntAS 0\ntAW 50\ntCW 50\ntWP 45\ntDW 25\ntDH 0\ntWR 0\ntWHZ 20"},
    {"R1RP0416DI-12", /* Renesas, 256K x 16 */
     "tRC 12\ntAA 12\ntACE 12\ntOE 6\ntBA 6\ntOHZ 6\ntCHZ 6\ntBHZ 6\n"
     "tWC 12\ntAS 0\ntAW 8\ntCW 8\ntBW 8\ntWP 8\ntDW 6\ntDH 0\ntWR 0\ntWHZ 6"},
};

/* What other makers call the same times. */
static const struct {
    const char *symbol;
    rule_t rule;
} ALIASES[] = {
    {"tACS", RULE_SELECT_ACCESS},
    {"tCO", RULE_SELECT_ACCESS},
    {"tDOE", RULE_OUTPUT_ENABLE},
    {"tHZOE", RULE_OUTPUT_DISABLE},
    {"tHZCE", RULE_SELECT_DISABLE},
    {"tHZ", RULE_SELECT_DISABLE},
    {"tHZB", RULE_BYTE_DISABLE},
    {"tHZWE", RULE_WRITE_DISABLE},
    {"tSA", RULE_ADDRESS_SETUP},
    {"tHA", RULE_WRITE_RECOVERY},
    {"tSCE", RULE_SELECT_TO_WRITE_END},
    {"tPWB", RULE_BYTE_TO_WRITE_END},
    {"tPWE", RULE_WRITE_PULSE},
    {"tSD", RULE_DATA_SETUP},
    {"tHD", RULE_DATA_HOLD},
};

/* The times that a file may leave out, and the one that each then equals. */
static const struct {
    rule_t rule, like;
} DEFAULTS[] = {
    {RULE_SELECT_ACCESS, RULE_ADDRESS_ACCESS},
    {RULE_BYTE_ACCESS, RULE_OUTPUT_ENABLE},
    {RULE_SELECT_TO_WRITE_END, RULE_ADDRESS_TO_WRITE_END},
    {RULE_BYTE_TO_WRITE_END, RULE_WRITE_PULSE},
    {RULE_SELECT_DISABLE, RULE_OUTPUT_DISABLE},
    {RULE_BYTE_DISABLE, RULE_OUTPUT_DISABLE},
    {RULE_WRITE_DISABLE, RULE_OUTPUT_DISABLE},
};

typedef struct {
    part_t part;
    bool is_given[RULE_COUNT];
} draft_t;

static rule_t rule_named(const char *key) {
    if (g_ascii_strcasecmp(key, "rd_with_wr") == 0)
        return RULE_RD_WITH_WR;
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        if (datasheet[rule].symbol && g_ascii_strcasecmp(key, datasheet[rule].symbol) == 0)
            return rule;
    for (size_t i = 0; i < G_N_ELEMENTS(ALIASES); i++)
        if (g_ascii_strcasecmp(key, ALIASES[i].symbol) == 0)
            return ALIASES[i].rule;
    return RULE_COUNT;
}

/* The symbols of the times that the draft lacks, each after a space. */
static char *list_missing(const draft_t *draft) {
    GString *list = g_string_new(NULL);
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        if (datasheet[rule].symbol && !draft->is_given[rule])
            g_string_append_printf(list, " %s", datasheet[rule].symbol);
    return g_string_free(list, FALSE);
}

static bool take_line(draft_t *draft, char *line, GError **error) {
    static const char separators[] = " \t=:,;";
    line[strcspn(line, "#")] = '\0';
    if (!*g_strstrip(line))
        return true;
    size_t length = strcspn(line, separators);
    const char *value = line + length + strspn(line + length, separators);
    line[length] = '\0';
    rule_t rule = rule_named(line);
    if (rule == RULE_COUNT) {
        g_autofree char *symbols = list_missing(&(draft_t){0});
        return FAIL(error, "'%.40s' is not one of:%s rd_with_wr", line, symbols);
    }
    if (draft->is_given[rule])
        return FAIL(error, "%s: '%s' is given twice", line, datasheet[rule].name);
    draft->is_given[rule] = true;
    if (rule != RULE_RD_WITH_WR)
        return quantity_parse(QUANTITY_TIME, value, 0, LONGEST_TIME, &draft->part.needed[rule],
                              error);
    unsigned choice = 0;
    if (!choice_parse("write|violation", value, &choice, error))
        return false;
    draft->part.write_wins = choice == 0;
    return true;
}

static bool read_file(draft_t *draft, const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
            g_string_append_printf(names, "%s%s", i ? ", " : "", BUILT_IN[i].name);
        return FAIL(error, "--part: '%s' is not a file, or one of: %s", path, names->str);
    }
    g_autoptr(line_reader_t) lines = line_reader_open(path, error);
    for (char *line; lines && (line = line_reader_next(lines, error));) {
        if (!take_line(draft, line, error)) {
            line_reader_locate(lines, error);
            return false;
        }
    }
    return !*error;
}

static bool read_part(draft_t *draft, const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++) {
        if (g_ascii_strcasecmp(name, BUILT_IN[i].name) != 0)
            continue;
        g_auto(GStrv) lines = g_strsplit(BUILT_IN[i].lines, "\n", 0);
        for (char **line = lines; *line; line++)
            if (!take_line(draft, *line, error))
                return false;
        return true;
    }
    return read_file(draft, name, error);
}

bool part_load(const char *name, part_t *part, GError **error) {
    draft_t draft = {.part.write_wins = true};
    if (!read_part(&draft, name, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTS); i++) {
        if (!draft.is_given[DEFAULTS[i].rule])
            draft.part.needed[DEFAULTS[i].rule] = draft.part.needed[DEFAULTS[i].like];
        draft.is_given[DEFAULTS[i].rule] = true;
    }
    /* A time that was forgotten must not pass as 0. */
    g_autofree char *missing = list_missing(&draft);
    *part = draft.part;
    return !*missing ||
           FAIL(error, "%s gives no time for%s; write 0 where the part needs none", name, missing);
}
