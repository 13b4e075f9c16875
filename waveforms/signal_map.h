/* waveforms/signal_map.h: which bit of which VCD variable is on each wire.
 *
 * A wrong guess here would give a wrong verdict, so whatever can be read in two ways is refused. */
#pragma once
#include "waveforms/vcd_reader.h"

/* As in capture_moment_t. */
typedef enum {
    PORT_A,
    PORT_D,
    PORT_ENABLED,
    PORT_PINS,
    PORT_SELECTED,
    PORT_RANK,
    PORT_COUNT
} port_t;

typedef struct {
    const vcd_variable_t *variable; /* NULL for a constant: 0, or 1 if inverted */
    uint32_t position;              /* from the right */
    bool inverted, is_bound;
    bool is_mapped;   /* a map names it, though perhaps with too narrow a signal */
    bool is_of_whole; /* that map gave the whole port at once, as A=addr does */
    bool is_sliced;   /* that map picked bits, so it left the others out on purpose */
} tap_t;

typedef struct {
    tap_t taps[PORT_COUNT][32];
    bool is_bus;
} signal_map_t;

/* Wires that `maps` (see capture_open) leaves out are found by their own names. */
bool signal_map_build(signal_map_t *map, const vcd_reader_t *reader, char *const *maps,
                      GError **error);

/* The wires up to the highest one in use. */
uint32_t signal_map_width(const signal_map_t *map, port_t port);

/* Such as "A=tb.addr, D=tb.data, RD=~tb.oe_n, WR=~tb.we_n", from the lowest wire of each, and the
 * widths. The caller frees it. */
char *signal_map_describe(const signal_map_t *map);
