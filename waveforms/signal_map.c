#include "waveforms/signal_map.h"

#include "hw/probe.h"
#include "waveforms/map_entries.h"

uint32_t signal_map_width(const signal_map_t *map, port_t port) {
    uint32_t width = 32;
    while (width > 0 && !map->taps[port][width - 1].is_bound &&
           !map->taps[port][width - 1].is_mapped)
        width--;
    return width;
}

/* Whether a wire has that bit already. A `position` of UINT32_MAX is any bit. */
static bool is_taken(const signal_map_t *map, const vcd_variable_t *variable, uint32_t position) {
    for (port_t port = 0; port < PORT_COUNT; port++)
        for (const tap_t *tap = map->taps[port]; tap < map->taps[port] + 32; tap++)
            if (tap->variable && tap->variable->signal == variable->signal &&
                (position == UINT32_MAX || tap->position == position))
                return true;
    return false;
}

static bool has_stem(const tap_t *tap, const char *stem) {
    int64_t highest = 0;
    g_autofree char *own = tap->variable ? signal_stem(tap->variable, &highest) : NULL;
    return own && g_ascii_strcasecmp(own, stem) == 0;
}

/* sigrok calls every channel D0, D1 and so on. If such names feed a strobe or the other bus too,
 * they say nothing of where `input` ends. */
static bool names_channels(const mapper_t *mapper, const input_t *input, const char *stem) {
    for (const input_t *other = MAP_INPUTS; other <= &MAP_INPUTS[INPUT_WR]; other++)
        if (other != input && has_stem(taps_of(mapper, other), stem))
            return true;
    return false;
}

/* The number of the bit on wire 0. A vector [11:2] starts there, unless a map gives A0 and A1. */
static int64_t first_number(const signal_group_t *group, const tap_t *taps, unsigned most) {
    if (g_array_index(group->pieces, signal_piece_t, 0).variable->width == 1 && group->low >= 0)
        return 0;
    bool is_filled = group->low >= 0 && group->low < most;
    for (int64_t wire = 0; is_filled && wire < group->low; wire++)
        is_filled = taps[wire].is_mapped;
    return is_filled ? 0 : group->low;
}

/* Whether the maps give the port whole, or give its first `needed` wires under other names. */
static bool is_settled(const mapper_t *mapper, const input_t *input, unsigned needed) {
    const tap_t *taps = taps_of(mapper, input);
    bool has_other_names = taps[0].variable;
    for (unsigned wire = 0; wire < input->most; wire++) {
        if (taps[wire].is_of_whole)
            return true;
        has_other_names &=
            (wire >= needed || taps[wire].is_mapped) && !has_stem(&taps[wire], input->name);
    }
    return has_other_names;
}

static bool bind_port_by_name(const mapper_t *mapper, const input_t *input, GError **error) {
    tap_t *taps = taps_of(mapper, input);
    g_auto(signal_group_t) group = {0};
    if (!signal_group_find(&group, mapper->reader, input->name, true, error))
        return false;
    bool are_channels = names_channels(mapper, input, input->name);
    if (group.pieces->len == 0 ||
        (are_channels && taps[0].is_mapped && taps[0].variable != tap_at(&group, 0).variable))
        return true;
    int64_t first = first_number(&group, taps, input->most);
    if (group.high - first >= input->most)
        return map_report_too_wide(&group, input->name,
                                   (wire_run_t){input->name, taps, input->most, input}, error);
    const signal_map_t mapped = *mapper->map;
    for (unsigned wire = 0; wire <= group.high - first; wire++) {
        tap_t tap = tap_at(&group, group.ascends ? group.high - wire : first + wire);
        if (taps[wire].is_mapped || !tap.is_bound ||
            ((are_channels || wire >= input->usual) &&
             is_taken(&mapped, tap.variable, tap.position)))
            continue;
        if (are_channels && wire >= input->usual)
            return FAIL(error,
                        "%s could be a part of %s or a spare channel; give all of %s with --map, "
                        "as in %s=%s[%u:0] or %s=%s[%u:0]",
                        tap.variable->path, input->name, input->name, input->name, input->name,
                        input->usual - 1, input->name, input->name, wire);
        taps[wire] = tap;
    }
    return true;
}

/* A wire RD0 will do for RD. */
static bool bind_wire_by_name(const mapper_t *mapper, const input_t *input, GError **error) {
    tap_t *tap = taps_of(mapper, input);
    for (int attempt = 0; attempt < 2 && !tap->is_bound; attempt++) {
        g_autofree char *name = g_strconcat(input->name, attempt ? "0" : "", NULL);
        g_auto(signal_group_t) group = {0};
        if (!signal_group_find(&group, mapper->reader, name, false, error))
            return false;
        if (group.high > group.low)
            return map_report_too_wide(&group, name, (wire_run_t){input->name, tap, 1, NULL},
                                       error);
        *tap = tap_at(&group, group.low);
    }
    return true;
}

static bool report_missing(const mapper_t *mapper, const input_t *input, unsigned wire,
                           GError **error) {
    enum { LISTED = 24 };
    const char *name = input->name;
    g_autoptr(GString) text = g_string_new(name);
    if (input->most > 1 && signal_map_width(mapper->map, input->port) > 0)
        g_string_append_printf(text,
                               "%u; name one with --map %s%u=SIGNAL, or tie it with %s%u=%d, or "
                               "give all of %s as a slice.",
                               wire, name, wire, name, wire, input->otherwise == LOGIC_1, name);
    else
        g_string_append_printf(text, "; name one with --map %s=SIGNAL.", name);
    g_string_append(text, " It has:");
    size_t count = 0;
    const vcd_variable_t *variables = vcd_reader_variables(mapper->reader, &count);
    for (size_t i = 0; i < MIN(count, LISTED); i++)
        g_string_append_printf(text, " %s", variables[i].path);
    return FAIL(error, "the capture has no signal for %s%s", text->str,
                count > LISTED ? " ..." : "");
}

static bool report_stray(const vcd_variable_t *stray, const char *port, unsigned wire,
                         GError **error) {
    g_autofree char *name =
        stray->has_range || stray->width > 1
            ? g_strdup_printf("%s[%d]", stray->path, (int)MIN(stray->left, stray->right))
            : g_strdup(stray->path);
    return FAIL(error,
                "%s looks like a part of %s; take it with --map %s%u=%s, or leave it out with "
                "--map %s%u=tie:0",
                name, port, port, wire, name, port, wire);
}

/* Fails if a signal that no wire takes looks like bit `number` of `stem`. */
static bool has_no_stray(const mapper_t *mapper, const input_t *input, const tap_t *top,
                         const char *stem, int64_t number, GError **error) {
    if (!*stem || names_channels(mapper, input, stem))
        return true;
    /* The inside of a design has many such names, which have nothing to do with a vector outside.
     */
    size_t deepest = top->variable->width > 1 ? signal_depth(top->variable) : SIZE_MAX;
    uint32_t width = signal_map_width(mapper->map, input->port);
    size_t count = 0;
    const vcd_variable_t *variables = vcd_reader_variables(mapper->reader, &count);
    for (const vcd_variable_t *one = variables; one < variables + count; one++)
        if (signal_looks_like(one, stem, number) && signal_depth(one) <= deepest &&
            !is_taken(mapper->map, one, UINT32_MAX))
            return report_stray(one, input->name, width, error);
    return true;
}

static bool drops_nothing(const mapper_t *mapper, const input_t *input, GError **error) {
    uint32_t width = signal_map_width(mapper->map, input->port);
    const tap_t *taps = taps_of(mapper, input);
    const tap_t *last = taps + width - 1;
    const tap_t *top = last; /* the highest that is no constant */
    while (top > taps && !top->variable)
        top--;
    if (!top->variable || (last->is_sliced && last->is_of_whole) || width == input->most)
        return true;
    int64_t highest = 0;
    g_autofree char *stem = signal_stem(top->variable, &highest);
    bool may_go_on = top == last && !top->is_sliced;
    return (!may_go_on || has_no_stray(mapper, input, top, stem, highest + 1, error)) &&
           has_no_stray(mapper, input, top, input->name, width, error);
}

static bool complete(const mapper_t *mapper, const input_t *input, GError **error) {
    tap_t *taps = taps_of(mapper, input);
    bool is_be = input == &MAP_INPUTS[INPUT_BE];
    unsigned lanes = (signal_map_width(mapper->map, PORT_D) + 7) / 8;
    /* A byte-wide SRAM has no byte enables, so a signal called BE is then something else. */
    bool looks = !(is_be && lanes == 1) && !is_settled(mapper, input, is_be ? lanes : input->usual);
    if (looks && !(input->most > 1 ? bind_port_by_name : bind_wire_by_name)(mapper, input, error))
        return false;
    unsigned width = input->most > 1 ? signal_map_width(mapper->map, input->port) : taps->is_bound;
    if (width == 0 && input->otherwise != LOGIC_X) {
        for (unsigned wire = 0; wire < input->most; wire++)
            taps[wire] = constant_tap(input->otherwise == LOGIC_1);
        return true;
    }
    if (is_be && width > lanes && taps[width - 1].variable)
        return FAIL(error,
                    "BE has %u bits, but D has %u bytes; pick them with --map BE=SIGNAL[%u:0]",
                    width, lanes, lanes - 1);
    for (unsigned wire = 0; wire < (is_be ? lanes : MAX(width, 1)); wire++)
        if (!taps[wire].is_bound)
            return report_missing(mapper, input, wire, error);
    return true;
}

static bool detect_bus(const mapper_t *mapper, GError **error) {
    signal_map_t *map = mapper->map;
    g_auto(signal_group_t) selected = {0};
    g_auto(signal_group_t) rank = {0};
    if (!signal_group_find(&selected, mapper->reader, "bus.selected", false, error) ||
        !signal_group_find(&rank, mapper->reader, "bus.rank", false, error))
        return false;
    map->is_bus = selected.pieces->len && rank.pieces->len;
    if (!map->is_bus)
        return true;
    int64_t lanes = selected.high - selected.low + 1;
    if (lanes != 1 && lanes != 2 && lanes != 4)
        return FAIL(error, "bus.selected must have 1, 2 or 4 bits, one for each lane");
    return map_bind_source(
               mapper, (wire_run_t){"selected", map->taps[PORT_SELECTED], (unsigned)lanes, NULL},
               "bus.selected", error) &&
           map_bind_source(mapper, (wire_run_t){"rank", map->taps[PORT_RANK], RANK_WIRES, NULL},
                           "bus.rank", error);
}

bool signal_map_build(signal_map_t *map, const vcd_reader_t *reader, char *const *maps,
                      GError **error) {
    *map = (signal_map_t){0};
    const mapper_t mapper = {map, reader};
    if (!detect_bus(&mapper, error))
        return false;
    for (; maps && *maps; maps++)
        if (!map_apply_list(&mapper, *maps, error))
            return false;
    for (const input_t *input = MAP_INPUTS; input < MAP_INPUTS + INPUTS; input++)
        if (!complete(&mapper, input, error))
            return false;
    if (map->is_bus && signal_map_width(map, PORT_D) != 8 * signal_map_width(map, PORT_SELECTED))
        return FAIL(error, "D must have 8 bits for each bit of bus.selected");
    return drops_nothing(&mapper, &MAP_INPUTS[INPUT_A], error) &&
           drops_nothing(&mapper, &MAP_INPUTS[INPUT_D], error);
}

char *signal_map_describe(const signal_map_t *map) {
    GString *text = g_string_new(NULL);
    for (const input_t *input = MAP_INPUTS; input <= &MAP_INPUTS[INPUT_BE]; input++) {
        const tap_t *tap = map->taps[input->port] + input->first;
        if (tap->variable)
            g_string_append_printf(text, "%s=%s%s, ", input->name, tap->inverted ? "~" : "",
                                   tap->variable->path);
    }
    uint32_t data_bits = signal_map_width(map, PORT_D);
    g_string_append_printf(
        text, "with %u address bits and %u data bits%s", signal_map_width(map, PORT_A), data_bits,
        data_bits > 8 && !map->taps[PORT_ENABLED]->variable ? " but no byte enables (BE)" : "");
    return g_string_free(text, false);
}
