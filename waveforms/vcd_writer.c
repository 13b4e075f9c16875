#include "waveforms/vcd_writer.h"

#include <assert.h>

/* No wire is in two masks, so this differs from every value. */
static const wires_t UNWRITTEN = {UINT32_MAX, UINT32_MAX, UINT32_MAX};

/* These codes leave out # and $, which simple readers take for a time or a command. */
static char code_of(vcd_signal_t signal) {
    return (char)('%' + signal);
}

picoseconds_t vcd_tick_for(picoseconds_t interval) {
    picoseconds_t tick = NANOSECONDS(1000);
    while (interval % tick != 0)
        tick /= 10;
    return tick;
}

void vcd_begin(vcd_writer_t *vcd, sink_t *sink, picoseconds_t tick, const char *comment) {
    static const char *const units[] = {"ps", "ns", "us"};
    *vcd = (vcd_writer_t){.sink = sink, .tick = tick, .written_time = UINT64_MAX};
    size_t unit = 0;
    for (; tick >= 1000; tick /= 1000)
        unit++;
    assert(unit < G_N_ELEMENTS(units));
    sink_printf(sink, "$version Tenpin $end\n$comment %s $end\n$timescale %u%s $end\n", comment,
                (unsigned)tick, units[unit]);
}

void vcd_enter_scope(vcd_writer_t *vcd, const char *name) {
    sink_printf(vcd->sink, "$scope module %s $end\n", name);
}

void vcd_leave_scope(vcd_writer_t *vcd) {
    sink_puts(vcd->sink, "$upscope $end\n");
}

vcd_signal_t vcd_declare(vcd_writer_t *vcd, const char *name, unsigned width) {
    assert(vcd->count < VCD_MOST_SIGNALS && width >= 1 && width <= 32);
    vcd_signal_t signal = vcd->count++;
    vcd->widths[signal] = (uint8_t)width;
    vcd->values[signal] = UNWRITTEN;
    sink_printf(vcd->sink, "$var wire %u %c %s", width, code_of(signal), name);
    if (width > 1)
        sink_printf(vcd->sink, " [%u:0]", width - 1);
    sink_puts(vcd->sink, " $end\n");
    return signal;
}

void vcd_end_declarations(vcd_writer_t *vcd) {
    sink_puts(vcd->sink, "$enddefinitions $end\n");
}

static inline char *put_time(vcd_writer_t *vcd, char *at) {
    if (vcd->time == vcd->written_time)
        return at;
    vcd->written_time = vcd->time;
    *at++ = '#';
    at = put_decimal(at, vcd->time);
    *at++ = '\n';
    return at;
}

void vcd_mark_time(vcd_writer_t *vcd) {
    sink_advance(vcd->sink, put_time(vcd, vcd->sink->cursor));
}

/* The top 8 bits as 8 bytes of 0 or 1, the highest first in memory. */
static inline uint64_t spread(uint32_t bits) {
    return GUINT64_TO_LE(((bits >> 24) * 0x8040201008040201U >> 7) & 0x0101010101010101U);
}

/* A reader extends a short value to the left: with x or z if it starts so, else with 0. */
static inline unsigned digits_needed(wires_t value, unsigned width) {
    uint32_t all = UINT32_MAX >> (32 - width);
    if ((value.x | value.z) == 0)
        return 32 - (unsigned)__builtin_clz(value.high | 1);
    return value.x == all || value.z == all ? 1 : width;
}

static inline char *put_bits(char *at, wires_t value, unsigned digits) {
    uint32_t high = value.high << (32 - digits);
    uint32_t x = value.x << (32 - digits);
    uint32_t z = value.z << (32 - digits);
    for (unsigned done = 0; done < digits; done += 8, high <<= 8, x <<= 8, z <<= 8) {
        uint64_t text = 0x3030303030303030U + spread(high);
        if (x | z)
            text += spread(x) * ('x' - '0') + spread(z) * ('z' - '0');
        memcpy(at + done, &text, sizeof text);
    }
    return at + digits;
}

void vcd_write_change(vcd_writer_t *vcd, vcd_signal_t signal, wires_t value) {
    vcd->values[signal] = value;
    char *at = put_time(vcd, vcd->sink->cursor);
    if (vcd->widths[signal] == 1) {
        *at++ = "01xz"[wires_get(value, 0)];
    } else {
        *at++ = 'b';
        at = put_bits(at, value, digits_needed(value, vcd->widths[signal]));
        *at++ = ' ';
    }
    *at++ = code_of(signal);
    *at++ = '\n';
    sink_advance(vcd->sink, at);
}

static void dump_unknown(vcd_writer_t *vcd, const char *command) {
    vcd_mark_time(vcd);
    sink_puts(vcd->sink, command);
    for (vcd_signal_t signal = 0; signal < vcd->count; signal++)
        vcd_write_change(vcd, signal, (wires_t){.x = UINT32_MAX >> (32 - vcd->widths[signal])});
    sink_puts(vcd->sink, "$end\n");
}

void vcd_pause(vcd_writer_t *vcd) {
    dump_unknown(vcd, "$dumpoff\n");
}

void vcd_resume(vcd_writer_t *vcd) {
    dump_unknown(vcd, "$dumpon\n");
}
