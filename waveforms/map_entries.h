/* waveforms/map_entries.h: the entries of --map, such as A=addr[11:2]. It is for signal_map.c,
 * which finds the other wires by their own names. */
#pragma once
#include "waveforms/signal_group.h"
#include "waveforms/signal_map.h"

typedef struct {
    signal_map_t *map;
    const vcd_reader_t *reader;
} mapper_t;

/* What may stand before the = of a map: one wire, or a port whose width follows the capture. */
typedef struct {
    const char *name;
    port_t port;
    unsigned first, most;
    unsigned usual;    /* its width in the 1KB chip */
    logic_t otherwise; /* its level if it may be left out, or LOGIC_X */
} input_t;

enum { INPUT_A, INPUT_D, INPUT_RD, INPUT_WR, INPUT_CS, INPUT_BE, INPUT_VCC, INPUT_GND, INPUTS };
enum { MOST_LANES = 4 };

extern const input_t MAP_INPUTS[INPUTS];

/* Neighbouring wires of one port. */
typedef struct {
    const char *name;
    tap_t *taps;
    unsigned count;
    const input_t *whole; /* if the source sets the width, and `count` is only its limit */
} wire_run_t;

static inline tap_t *taps_of(const mapper_t *mapper, const input_t *input) {
    return mapper->map->taps[input->port] + input->first;
}

static inline tap_t constant_tap(bool level) {
    return (tap_t){.inverted = level, .is_bound = true};
}

static inline tap_t tap_at(const signal_group_t *group, int64_t number) {
    tap_t tap = {0};
    tap.variable = signal_group_bit(group, number, &tap.position);
    tap.is_bound = tap.variable;
    return tap;
}

/* `list` is entries with commas between them. A later entry overrides an earlier one. */
bool map_apply_list(const mapper_t *mapper, const char *list, GError **error);

/* `text` is a constant, a signal or a slice of one, and may have ~ or ! before it. */
bool map_bind_source(const mapper_t *mapper, wire_run_t run, const char *text, GError **error);

/* Says how to pick fewer bits of the group called `name`, and is false. */
bool map_report_too_wide(const signal_group_t *group, const char *name, wire_run_t run,
                         GError **error);
