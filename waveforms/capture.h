/* waveforms/capture.h: someone else's VCD, read as the levels on a chip's pins or on the bus. */
#pragma once
#include "hw/datasheet.h"
#include "hw/pins.h"
#include "io/error.h"

typedef struct capture capture_t;

/* The wires once every change at one time has been made. */
typedef struct {
    picoseconds_t time;
    picoseconds_t until; /* when these levels were last seen */
    uint64_t line;       /* of the first change */
    bool after_gap;      /* nothing was recorded just before: the start, or a $dumpoff */
    bool before_gap;     /* nothing is recorded after `until`: the end, or a $dumpoff */
    wires_t pins;        /* RD, WR, VCC and GND, each at its pin_t, before any selection */
    wires_t a, d;        /* the wires above their widths are 0 */
    wires_t rank;        /* 0 for a lone chip */
    wires_t selected;    /* on a bus, a wire a lane; else CS */
    wires_t enabled;     /* BE, a wire a lane */
} capture_moment_t;

typedef struct {
    bool is_bus; /* it has the signals `rank` and `selected`, as Tenpin's own trace does */
    uint32_t address_bits, data_bits;
    uint32_t lanes; /* of eight data bits; the last may have fewer */
} capture_shape_t;

/* `maps` holds lists such as "A=addr[11:2],RD=~oe_n,A9=0", and ends with NULL. `timescale` takes
 * the place of the file's own. Either may be NULL. */
capture_t *capture_open(const char *path, char *const *maps, const char *timescale, GError **error);
void capture_close(capture_t *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(capture_t, capture_close)

/* The path, or <stdin>. */
const char *capture_name(const capture_t *capture);

/* Which of its signals are taken for the pins. The caller frees it. */
char *capture_describe_map(const capture_t *capture);

capture_shape_t capture_shape(const capture_t *capture);

/* Whether the file has a timescale of its own that differs from the one in use. */
bool capture_is_rescaled(const capture_t *capture);

/* Returns NULL at the end, or having set *error. */
const capture_moment_t *capture_next(capture_t *capture, GError **error);
