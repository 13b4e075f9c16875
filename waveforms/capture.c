#include "waveforms/capture.h"

#include "waveforms/pin_text.h"
#include "waveforms/signal_map.h"

/* Neighbouring wires that neighbouring bits of a signal feed. A signal's routes are chained. */
typedef struct route {
    const struct route *next;
    wires_t *port;
    uint32_t wire, count;
    tap_t tap; /* of the first wire */
} route_t;

struct capture {
    line_reader_t *lines;
    vcd_reader_t *reader;
    signal_map_t map;
    route_t routes[PORT_COUNT][32];
    const route_t **routes_by_signal;
    capture_moment_t building, finished;
    bool has_changes; /* in `building` */
    uint64_t instant; /* of those changes */
};

static bool continues(const route_t *route, uint32_t wire, tap_t tap) {
    return route->wire + route->count == wire && route->tap.variable == tap.variable &&
           route->tap.position + route->count == tap.position &&
           route->tap.inverted == tap.inverted;
}

static void lay_routes(capture_t *capture) {
    size_t count = 0;
    vcd_reader_variables(capture->reader, &count);
    capture->routes_by_signal = g_new0(const route_t *, count + 1);
    capture_moment_t *moment = &capture->building;
    wires_t *ports[PORT_COUNT] = {
        [PORT_A] = &moment->a,
        [PORT_D] = &moment->d,
        [PORT_ENABLED] = &moment->enabled,
        [PORT_PINS] = &moment->pins,
        [PORT_SELECTED] = &moment->selected,
        [PORT_RANK] = &moment->rank,
    };
    for (port_t port = 0; port < PORT_COUNT; port++) {
        route_t *last = NULL;
        for (uint32_t wire = 0; wire < 32; wire++) {
            tap_t tap = capture->map.taps[port][wire];
            if (!tap.is_bound)
                continue;
            *ports[port] = wires_with(*ports[port], wire, tap.variable ? LOGIC_X : tap.inverted);
            if (!tap.variable)
                continue;
            if (last && continues(last, wire, tap)) {
                last->count++;
                continue;
            }
            const route_t **chain = &capture->routes_by_signal[tap.variable->signal];
            last = &capture->routes[port][wire];
            *last = (route_t){*chain, ports[port], wire, 1, tap};
            *chain = last;
        }
    }
}

capture_t *capture_open(const char *path, char *const *maps, const char *timescale,
                        GError **error) {
    g_autoptr(capture_t) capture = g_new0(capture_t, 1);
    if (!(capture->lines = line_reader_open(path, error)) ||
        !(capture->reader = vcd_reader_open(capture->lines, timescale, error)))
        return NULL;
    if (!signal_map_build(&capture->map, capture->reader, maps, error)) {
        g_prefix_error(error, "%s: ", line_reader_name(capture->lines));
        return NULL;
    }
    lay_routes(capture);
    capture->building.after_gap = true;
    return g_steal_pointer(&capture);
}

void capture_close(capture_t *capture) {
    if (!capture)
        return;
    vcd_reader_close(capture->reader);
    line_reader_close(capture->lines);
    g_free((void *)capture->routes_by_signal);
    g_free(capture);
}

const char *capture_name(const capture_t *capture) {
    return line_reader_name(capture->lines);
}

char *capture_describe_map(const capture_t *capture) {
    return signal_map_describe(&capture->map);
}

capture_shape_t capture_shape(const capture_t *capture) {
    const signal_map_t *map = &capture->map;
    uint32_t data_bits = signal_map_width(map, PORT_D);
    return (capture_shape_t){map->is_bus, signal_map_width(map, PORT_A), data_bits,
                             (data_bits + 7) / 8};
}

bool capture_is_rescaled(const capture_t *capture) {
    return vcd_reader_is_rescaled(capture->reader);
}

static bool apply(const route_t *route, const vcd_change_t *change, GError **error) {
    for (; route; route = route->next) {
        const vcd_variable_t *variable = route->tap.variable;
        wires_t levels;
        if (!vcd_change_bits(change, route->tap.position, route->count, &levels))
            return FAIL(error, "'%.*s' is not a value of 0, 1, x and z, which %s needs",
                        (int)MIN(change->length, 40), change->text, variable->path);
        if (change->length > variable->width)
            return FAIL(error, "%s has %u bits, but this value has %zu", variable->path,
                        variable->width, change->length);
        if (route->tap.inverted)
            levels.high = ~(levels.high | levels.x | levels.z);
        *route->port =
            pin_group_set((pin_group_t){route->wire, route->count}, *route->port, levels);
    }
    return true;
}

static const capture_moment_t *finish_moment(capture_t *capture, bool before_gap) {
    if (!capture->has_changes)
        return NULL;
    capture->finished = capture->building;
    capture->finished.until = vcd_reader_time_ps(capture->reader);
    capture->finished.before_gap = before_gap;
    capture->building.after_gap = false;
    capture->has_changes = false;
    return &capture->finished;
}

const capture_moment_t *capture_next(capture_t *capture, GError **error) {
    vcd_change_t change;
    while (vcd_reader_next(capture->reader, &change, error)) {
        const route_t *routes = capture->routes_by_signal[change.signal];
        if (!routes)
            continue;
        const capture_moment_t *finished = NULL;
        if (change.instant != capture->instant || change.is_paused)
            finished = finish_moment(capture, change.is_paused);
        if (change.is_paused) {
            capture->building.after_gap = true;
        } else if (!capture->has_changes) {
            capture->has_changes = true;
            capture->instant = change.instant;
            capture->building.time = change.time_ps;
            capture->building.line = line_reader_line(capture->lines);
        }
        if (!apply(routes, &change, error)) {
            line_reader_locate(capture->lines, error);
            return NULL;
        }
        if (finished)
            return finished;
    }
    return *error ? NULL : finish_moment(capture, true);
}
