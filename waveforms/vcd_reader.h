/* waveforms/vcd_reader.h: streams the value changes of a VCD file (IEEE 1364-2005, section 18). */
#pragma once
#include "hw/pins.h"
#include "waveforms/io/line_reader.h"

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
    uint64_t time_ps;
    uint32_t signal;
    const uint8_t *levels; /* logic_t, left to right; lasts until the next call */
    size_t length;
    bool is_paused; /* under $dumpoff, so it is no real level */
} vcd_change_t;

/* Reads the declarations. `lines` is borrowed, and tells where each change is. */
vcd_reader_t *vcd_reader_open(line_reader_t *lines, GError **error);
void vcd_reader_close(vcd_reader_t *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vcd_reader_t, vcd_reader_close)

const vcd_variable_t *vcd_reader_variables(const vcd_reader_t *reader, size_t *count);

/* Passes over real and string values. Returns false at the end, or having set *error. */
bool vcd_reader_next(vcd_reader_t *reader, vcd_change_t *change, GError **error);

/* The last time that the file has named, whether or not anything changed then. */
uint64_t vcd_reader_time_ps(const vcd_reader_t *reader);

/* Where a final "[left:right]" or "[bit]" starts, or NULL if there is none. */
char *vcd_find_range(char *reference, int64_t *left, int64_t *right);

/* The bit at `position` from the right, extended as the standard says. */
static inline logic_t vcd_change_bit(const vcd_change_t *change, uint32_t position) {
    if (position < change->length)
        return change->levels[change->length - 1 - position];
    return change->levels[0] == LOGIC_1 ? LOGIC_0 : change->levels[0];
}
