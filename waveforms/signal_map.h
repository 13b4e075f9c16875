/* waveforms/signal_map.h: which bit of which VCD variable is on each wire. */
#pragma once
#include "waveforms/vcd_reader.h"

typedef enum { PORT_PINS, PORT_D, PORT_RANK, PORT_SELECTED, PORT_COUNT } port_t;

typedef struct {
    const vcd_variable_t *variable; /* NULL for a constant: 0, or 1 if inverted */
    uint32_t position;              /* from the right */
    bool inverted, is_bound;
    bool is_mapped; /* a map names it, though perhaps with too narrow a signal */
} tap_t;

typedef struct {
    tap_t taps[PORT_COUNT][32];
    bool is_bus;
    uint32_t lanes;
} signal_map_t;

/* Wires that `maps` (see capture_open) leaves out are found by their own names. */
bool signal_map_build(signal_map_t *map, const vcd_reader_t *reader, char *const *maps,
                      GError **error);

/* Such as "A=tb.addr, D=tb.data, RD=~tb.oe_n, WR=~tb.we_n", from the lowest wire of each. The
 * caller frees it. */
char *signal_map_describe(const signal_map_t *map);
