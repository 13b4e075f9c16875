#include "waveforms/map_entries.h"

#include <stdlib.h>
#include <string.h>

const input_t MAP_INPUTS[INPUTS] = {
    [INPUT_A] = {"A", PORT_A, 0, MOST_ADDRESS_PINS, ADDRESS_PINS, LOGIC_X},
    [INPUT_D] = {"D", PORT_D, 0, 8 * MOST_LANES, DATA_PINS, LOGIC_X},
    [INPUT_RD] = {"RD", PORT_PINS, PIN_RD, 1, 1, LOGIC_X},
    [INPUT_WR] = {"WR", PORT_PINS, PIN_WR, 1, 1, LOGIC_X},
    [INPUT_CS] = {"CS", PORT_SELECTED, 0, 1, 1, LOGIC_1},
    [INPUT_BE] = {"BE", PORT_ENABLED, 0, MOST_LANES, MOST_LANES, LOGIC_1},
    [INPUT_VCC] = {"VCC", PORT_PINS, PIN_VCC, 1, 1, LOGIC_1},
    [INPUT_GND] = {"GND", PORT_PINS, PIN_GND, 1, 1, LOGIC_0},
};

bool map_report_too_wide(const signal_group_t *group, const char *name, wire_run_t run,
                         GError **error) {
    return FAIL(error,
                "%s has %" G_GINT64_FORMAT
                " bits where %s%u are needed; pick them with --map, as in %s=%s[%d:%d]",
                name, group->high - group->low + 1, run.whole ? "at most " : "", run.count,
                run.name, name, (int)(group->low + run.count - 1), (int)group->low);
}

/* The bits that feed a run's wires: `count` of them, from `first` in steps of `step`. */
typedef struct {
    signal_group_t group;
    int64_t first, step, count;
    bool is_slice;
} source_t;

static bool find_source(const mapper_t *mapper, wire_run_t run, const char *text, source_t *source,
                        GError **error) {
    signal_group_t *group = &source->group;
    g_autofree char *name = g_strdup(text + (text[0] == '.'));
    if (!signal_group_find(group, mapper->reader, name, run.count > 1, error))
        return false;
    int64_t left = group->ascends ? group->low : group->high;
    int64_t right = group->ascends ? group->high : group->low;
    char *slice = group->pieces->len ? NULL : vcd_find_range(name, &left, &right);
    if (slice) {
        *slice = '\0';
        signal_group_clear(group);
        if (!signal_group_find(group, mapper->reader, g_strchomp(name), true, error))
            return false;
    }
    if (group->pieces->len == 0 || MIN(left, right) < group->low || MAX(left, right) > group->high)
        return FAIL(error, "the capture has no signal '%s'", text);
    *source = (source_t){*group, right, left >= right ? 1 : -1, llabs(left - right) + 1, slice};
    if (slice && (run.whole ? source->count > run.count : source->count != run.count))
        return FAIL(error, "%s is not %s%u bits wide", text, run.whole ? "at most " : "",
                    run.count);
    return source->count <= run.count || map_report_too_wide(group, name, run, error);
}

/* A signal that is called exactly `text`, and is as wide as the run. */
static const vcd_variable_t *find_namesake(const mapper_t *mapper, wire_run_t run,
                                           const char *text) {
    size_t count = 0;
    const vcd_variable_t *variables = vcd_reader_variables(mapper->reader, &count);
    for (size_t i = 0; i < count; i++)
        if (g_ascii_strcasecmp(variables[i].name, text) == 0 &&
            (run.whole || variables[i].width == run.count))
            return &variables[i];
    return NULL;
}

/* Analysers call their channels 0 and 1, and schematics have names such as ~WE. */
static bool has_one_meaning(const mapper_t *mapper, wire_run_t run, const char *text, bool inverted,
                            GError **error) {
    const char *name = text + inverted;
    const char *sign = inverted ? "~" : "";
    bool is_digit = strcmp(name, "0") == 0 || strcmp(name, "1") == 0;
    const vcd_variable_t *namesake = is_digit ? find_namesake(mapper, run, name) : NULL;
    if (namesake)
        return FAIL(error,
                    "--map: %s=%s could mean a constant or the signal %s; write %s=%stie:%s for "
                    "the constant, or %s=%s.%s for the signal",
                    run.name, text, namesake->path, run.name, sign, name, run.name, sign, name);
    namesake = inverted ? find_namesake(mapper, run, text) : NULL;
    return !namesake ||
           FAIL(error,
                "--map: the capture has a signal called %s; write %s=.%s for that signal, %s=~.%s "
                "for its inverse, or %s=~.%s for the inverse of %s",
                text, run.name, text, run.name, text, run.name, name, name);
}

bool map_bind_source(const mapper_t *mapper, wire_run_t run, const char *text, GError **error) {
    static const char *const constants[] = {"0", "1", "tie:0", "tie:1", NULL};
    bool inverted = text[0] == '~' || text[0] == '!';
    if (!has_one_meaning(mapper, run, text, inverted, error))
        return false;
    text += inverted;
    bool is_constant = g_strv_contains(constants, text);
    source_t source = {.count = run.whole ? run.whole->usual : run.count};
    bool is_found = is_constant || find_source(mapper, run, text, &source, error);
    g_auto(signal_group_t) group = source.group;
    for (unsigned wire = 0; is_found && wire < run.count; wire++) {
        tap_t *tap = &run.taps[wire];
        if (run.whole && tap->is_of_whole)
            *tap = (tap_t){0};
        if (wire >= source.count) {
            tap->is_mapped |= !run.whole;
            continue;
        }
        tap_t next = is_constant ? constant_tap(g_str_has_suffix(text, "1"))
                                 : tap_at(&group, source.first + source.step * wire);
        if (next.is_bound) {
            *tap = next;
            tap->inverted ^= inverted;
            /* "addr[9]" may be no more than the name of a single wire. */
            tap->is_sliced = source.is_slice && (run.count > 1 || next.variable->width > 1);
        }
        tap->is_of_whole |= run.whole != NULL;
        tap->is_mapped = true;
    }
    return is_found;
}

/* "A3" as 3, if the input is A. */
static bool parse_wire(const input_t *input, const char *name, guint64 *wire) {
    size_t length = strlen(input->name);
    return input->most > 1 && g_ascii_strncasecmp(name, input->name, length) == 0 &&
           g_ascii_string_to_unsigned(name + length, 10, 0, input->most - 1, wire, NULL);
}

static wire_run_t wires_named(const mapper_t *mapper, const char *name) {
    g_auto(GStrv) ends = g_strsplit(name, "-", 2);
    for (const input_t *input = MAP_INPUTS; ends[0] && input < MAP_INPUTS + INPUTS; input++) {
        tap_t *taps = taps_of(mapper, input);
        if (g_ascii_strcasecmp(name, input->name) == 0)
            return (wire_run_t){name, taps, input->most, input->most > 1 ? input : NULL};
        guint64 first = 0;
        guint64 last = 0;
        if (parse_wire(input, ends[0], &first) &&
            parse_wire(input, ends[1] ? ends[1] : ends[0], &last) && first <= last)
            return (wire_run_t){name, taps + first, (unsigned)(last - first + 1), NULL};
    }
    return (wire_run_t){0};
}

bool map_apply_list(const mapper_t *mapper, const char *list, GError **error) {
    g_auto(GStrv) entries = g_strsplit(list, ",", 0);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        wire_run_t run =
            g_strv_length(sides) == 2 ? wires_named(mapper, g_strstrip(sides[0])) : (wire_run_t){0};
        if (run.count == 0 || !*g_strstrip(sides[1]))
            return FAIL(error,
                        "--map: '%s' is not PIN=SIGNAL, where PIN is A, D, BE, A0..A23, D0..D31, "
                        "BE0..BE3, a run such as A4-A9, RD, WR, CS, VCC or GND",
                        *entry);
        if (!map_bind_source(mapper, run, sides[1], error))
            return false;
    }
    return true;
}
