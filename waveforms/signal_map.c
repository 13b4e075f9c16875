#include "waveforms/signal_map.h"

#include <stdlib.h>
#include <string.h>

#include "hw/probe.h"
#include "waveforms/pin_text.h"

typedef struct {
    signal_map_t *map;
    const vcd_variable_t *variables;
    size_t count;
} mapper_t;

/* Neighbouring wires of one port. */
typedef struct {
    tap_t *taps;
    unsigned count;
} wire_run_t;

#define ANY_INDEX INT64_MIN

static bool is_named(const vcd_variable_t *variable, const char *name) {
    size_t whole = strlen(variable->path);
    size_t part = strlen(name);
    return part <= whole && g_ascii_strcasecmp(variable->path + whole - part, name) == 0 &&
           (part == whole || variable->path[whole - part - 1] == '.');
}

static bool holds_index(const vcd_variable_t *variable, int64_t index) {
    return index == ANY_INDEX || (index >= MIN(variable->left, variable->right) &&
                                  index <= MAX(variable->left, variable->right));
}

static size_t depth_of(const vcd_variable_t *variable) {
    size_t depth = 0;
    for (const char *at = variable->path; at < variable->name; at++)
        depth += *at == '.';
    return depth;
}

/* The outermost variable whose path ends in `name`. Sets *error only if two are as likely. */
static const vcd_variable_t *find(const mapper_t *mapper, const char *name, int64_t index,
                                  GError **error) {
    const vcd_variable_t *best = NULL;
    const vcd_variable_t *rival = NULL;
    for (size_t i = 0; i < mapper->count; i++) {
        const vcd_variable_t *one = &mapper->variables[i];
        if (!is_named(one, name) || !holds_index(one, index))
            continue;
        if (!best || depth_of(one) < depth_of(best)) {
            best = one;
            rival = NULL;
        } else if (depth_of(one) == depth_of(best) && one->signal != best->signal &&
                   strcmp(one->path, best->path) != 0) {
            rival = one;
        }
    }
    if (rival && !*error)
        g_set_error(error, TENPIN_ERROR, 0, "'%s' could be %s or %s; say which with --map", name,
                    best->path, rival->path);
    return best;
}

static tap_t tap_at(const vcd_variable_t *variable, int64_t index) {
    if (!variable)
        return (tap_t){0};
    return (tap_t){variable, (uint32_t)llabs(index - variable->right), .is_bound = true};
}

/* Wire `wire` of a signal with `count` wires: in a vector, or else as name[wire] or nameWIRE. */
static tap_t find_wire(const mapper_t *mapper, const char *name, unsigned wire, unsigned count,
                       GError **error) {
    const vcd_variable_t *whole = find(mapper, name, ANY_INDEX, error);
    if (whole && whole->width > count && !*error)
        g_set_error(error, TENPIN_ERROR, 0,
                    "%s has %u bits where %u are needed; pick them with --map, as in %s[%u:0]",
                    whole->path, whole->width, count, whole->name, count - 1);
    if (whole && (whole->width > 1 || count == 1))
        return (tap_t){whole, wire, .is_bound = wire < whole->width};
    if (whole && whole->has_range)
        return tap_at(find(mapper, name, wire, error), wire);
    g_autofree char *numbered = g_strdup_printf("%s%u", name, wire);
    const vcd_variable_t *single = find(mapper, numbered, ANY_INDEX, error);
    return (tap_t){single, .is_bound = single && single->width == 1};
}

static tap_t constant(bool level) {
    return (tap_t){.inverted = level, .is_bound = true};
}

/* `text` is 0, 1, a signal or a slice of one, and may have ~ or ! before it. */
static bool bind_source(const mapper_t *mapper, wire_run_t run, const char *text, GError **error) {
    bool inverted = text[0] == '~' || text[0] == '!';
    g_autofree char *source = g_strdup(text + inverted);
    bool is_constant = strcmp(source, "0") == 0 || strcmp(source, "1") == 0;
    int64_t left = 0;
    int64_t right = 0;
    char *slice =
        find(mapper, source, ANY_INDEX, error) ? NULL : vcd_find_range(source, &left, &right);
    if (slice)
        *slice = '\0';
    if (slice && llabs(left - right) + 1 != run.count)
        return !*error && FAIL(error, "%s is not %u bits wide", text, run.count);

    bool found = false;
    for (unsigned wire = 0; wire < run.count && !*error; wire++) {
        int64_t index = left >= right ? right + wire : right - wire;
        tap_t tap;
        if (is_constant)
            tap = constant(source[0] == '1');
        else if (slice)
            tap = tap_at(find(mapper, source, index, error), index);
        else
            tap = find_wire(mapper, source, wire, run.count, error);
        tap.inverted ^= inverted;
        found |= tap.is_bound;
        if (tap.is_bound)
            run.taps[wire] = tap;
        run.taps[wire].is_mapped = true;
    }
    return !*error && (found || FAIL(error, "the capture has no signal '%s'", text + inverted));
}

static wire_run_t wires_named(const mapper_t *mapper, const char *name) {
    signal_map_t *map = mapper->map;
    if (g_ascii_strcasecmp(name, "CS") == 0)
        return (wire_run_t){map->taps[PORT_SELECTED], 1};
    if (g_ascii_strcasecmp(name, "D") == 0)
        return (wire_run_t){map->taps[PORT_D], 8 * map->lanes};
    pin_group_t group = pin_group_by_name(name);
    if (pin_group_mask(group) & PINS_D)
        return (wire_run_t){map->taps[PORT_D] + (group.first - PIN_D0), group.count};
    return (wire_run_t){map->taps[PORT_PINS] + group.first, group.count};
}

static bool apply_list(const mapper_t *mapper, const char *list, GError **error) {
    g_auto(GStrv) entries = g_strsplit(list, ",", 0);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        wire_run_t run =
            g_strv_length(sides) == 2 ? wires_named(mapper, g_strstrip(sides[0])) : (wire_run_t){0};
        if (run.count == 0)
            return FAIL(error,
                        "--map: '%s' is not PIN=SIGNAL, where PIN is A, D, A0..A9, D0..D7, a run "
                        "such as A4-A9, RD, WR, CS, VCC or GND",
                        *entry);
        if (!bind_source(mapper, run, g_strstrip(sides[1]), error))
            return false;
    }
    return true;
}

static bool report_missing(const mapper_t *mapper, const char *name, unsigned wire, bool numbered,
                           GError **error) {
    enum { LISTED = 24 };
    g_autoptr(GString) text = g_string_new(name);
    if (numbered)
        g_string_append_printf(text, "%u", wire);
    if (wire > 0)
        g_string_append_printf(text, "; name one with --map %s%u=SIGNAL, or tie it with %s%u=0.",
                               name, wire, name, wire);
    else
        g_string_append_printf(text, "; name one with --map %s=SIGNAL.", name);
    g_string_append(text, " It has:");
    for (size_t i = 0; i < MIN(mapper->count, LISTED); i++)
        g_string_append_printf(text, " %s", mapper->variables[i].path);
    return FAIL(error, "the capture has no signal for %s%s", text->str,
                mapper->count > LISTED ? " ..." : "");
}

/* `otherwise` is the level of a wire that may be left out, or LOGIC_X. */
static bool bind_by_name(const mapper_t *mapper, const char *name, wire_run_t run,
                         logic_t otherwise, GError **error) {
    for (unsigned wire = 0; wire < run.count; wire++) {
        tap_t *tap = &run.taps[wire];
        if (!tap->is_bound && !tap->is_mapped)
            *tap = find_wire(mapper, name, wire, run.count, error);
        if (*error)
            return false;
        if (!tap->is_bound && otherwise == LOGIC_X)
            return report_missing(mapper, name, wire, run.count > 1, error);
        if (!tap->is_bound)
            *tap = constant(otherwise == LOGIC_1);
    }
    return true;
}

static bool detect_bus(const mapper_t *mapper, GError **error) {
    signal_map_t *map = mapper->map;
    const vcd_variable_t *selected = find(mapper, "bus.selected", ANY_INDEX, error);
    map->is_bus = selected && find(mapper, "bus.rank", ANY_INDEX, error);
    map->lanes = map->is_bus ? selected->width : 1;
    if (!map->is_bus || *error)
        return !*error;
    if (map->lanes != 1 && map->lanes != 2 && map->lanes != 4)
        return FAIL(error, "%s must have 1, 2 or 4 bits, one for each lane", selected->path);
    return bind_source(mapper, (wire_run_t){map->taps[PORT_SELECTED], map->lanes}, "bus.selected",
                       error) &&
           bind_source(mapper, (wire_run_t){map->taps[PORT_RANK], RANK_WIRES}, "bus.rank", error);
}

bool signal_map_build(signal_map_t *map, const vcd_reader_t *reader, char *const *maps,
                      GError **error) {
    static const struct {
        const char *name;
        logic_t otherwise;
    } wanted[] = {{"A", LOGIC_X},  {"D", LOGIC_X},   {"RD", LOGIC_X}, {"WR", LOGIC_X},
                  {"CS", LOGIC_1}, {"VCC", LOGIC_1}, {"GND", LOGIC_0}};
    *map = (signal_map_t){0};
    mapper_t mapper = {.map = map};
    mapper.variables = vcd_reader_variables(reader, &mapper.count);
    if (!detect_bus(&mapper, error))
        return false;
    for (; maps && *maps; maps++)
        if (!apply_list(&mapper, *maps, error))
            return false;
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (!bind_by_name(&mapper, wanted[i].name, wires_named(&mapper, wanted[i].name),
                          wanted[i].otherwise, error))
            return false;
    return true;
}

char *signal_map_describe(const signal_map_t *map) {
    static const char *const names[] = {"A", "D", "RD", "WR", "CS"};
    const mapper_t mapper = {.map = (signal_map_t *)map};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const tap_t *tap = wires_named(&mapper, names[i]).taps;
        if (tap->variable)
            g_string_append_printf(text, "%s%s=%s%s", text->len ? ", " : "", names[i],
                                   tap->inverted ? "~" : "", tap->variable->path);
    }
    return g_string_free(text, false);
}
