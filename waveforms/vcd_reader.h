/* waveforms/vcd_reader.h: streams the value changes of a VCD file (IEEE 1364-2005, section 18). */
#pragma once
#include "hw/pins.h"
#include "io/line_reader.h"

typedef struct vcd_reader vcd_reader_t;

/* Variables that are one net under several names share a signal. */
typedef struct {
    char *path;       /* with its scopes, without its range: "bench.chip.A" */
    const char *name; /* the last part of the path */
    uint32_t signal;
    uint32_t width;
    bool has_range;
    int64_t left, right; /* [left:right]; without a range, [width - 1:0] */
} vcd_variable_t;

typedef struct {
    uint64_t time_ps; /* rounded down */
    uint64_t instant; /* counts the different times, even those less than 1 ps apart */
    uint32_t signal;
    const char *text; /* the value as written, less a vector's b; lasts until the next call */
    size_t length;
    bool is_paused; /* under $dumpoff, so it is no real level */
} vcd_change_t;

/* Reads the declarations. `lines` is borrowed, and tells where each change is. A `timescale` such
 * as "1ns" takes the place of the file's own, and may be NULL. */
vcd_reader_t *vcd_reader_open(line_reader_t *lines, const char *timescale, GError **error);
void vcd_reader_close(vcd_reader_t *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vcd_reader_t, vcd_reader_close)

const vcd_variable_t *vcd_reader_variables(const vcd_reader_t *reader, size_t *count);

/* Returns false at the end, or having set *error. It does not look at the value, since tools write
 * many odd ones for signals that their user may have no use for. */
bool vcd_reader_next(vcd_reader_t *reader, vcd_change_t *change, GError **error);

/* Whether the file has a $timescale that differs from the one given to vcd_reader_open(). */
bool vcd_reader_is_rescaled(const vcd_reader_t *reader);

/* The last time that the file has named, whether or not anything changed then. */
uint64_t vcd_reader_time_ps(const vcd_reader_t *reader);

/* Where a final "[left:right]" or "[bit]" starts, or NULL if there is none. */
char *vcd_find_range(char *reference, int64_t *left, int64_t *right);

/* Takes `count` bits, at most 32, from `position` and upwards. The rightmost is position 0, and a
 * short value is extended as the standard says. Returns false unless the value is made of bits. */
bool vcd_change_bits(const vcd_change_t *change, uint32_t position, uint32_t count, wires_t *bits);
