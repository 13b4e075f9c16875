#include "waveforms/vcd_writer.h"

#include <assert.h>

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
    vcd->values[signal].width = width;
    vcd->values[signal].unknown = UINT64_MAX; /* both X and Z, so that any value is a change */
    sink_printf(vcd->sink, "$var wire %u %c %s", width, vcd_code(signal), name);
    if (width > 1)
        sink_printf(vcd->sink, " [%u:0]", width - 1);
    sink_puts(vcd->sink, " $end\n");
    return signal;
}

void vcd_end_declarations(vcd_writer_t *vcd) {
    sink_puts(vcd->sink, "$enddefinitions $end\n");
}

static char *put_whole_time(const vcd_writer_t *vcd, char *at) {
    return put_text(put_decimal(put_text(at, "#"), vcd->time), "\n");
}

static char *put_unknown(vcd_writer_t *vcd, char *at, vcd_signal_t signal) {
    return vcd_write_levels(vcd, at, signal, 0, UINT32_MAX >> (32 - vcd->values[signal].width), 0);
}

/* Both ends of $dumpvars go to the sink at once, since a time with no change is taken back. */
static char *open_dumpvars(vcd_writer_t *vcd) {
    sink_advance(vcd->sink, put_text(put_whole_time(vcd, vcd->sink->cursor), "$dumpvars\n"));
    vcd->written_time = vcd->time;
    vcd->stage = VCD_IN_DUMPVARS;
    return vcd->sink->cursor;
}

static char *close_dumpvars(vcd_writer_t *vcd) {
    char *at = vcd->sink->cursor;
    for (vcd_signal_t signal = 0; signal < vcd->count; signal++)
        if (vcd->values[signal].unknown == UINT64_MAX)
            at = put_unknown(vcd, at, signal);
    sink_advance(vcd->sink, put_text(at, "$end\n"));
    vcd->stage = VCD_AFTER_DUMPVARS;
    return vcd->sink->cursor;
}

/* Every new time comes here until `thousands` is first set. */
static __attribute__((noinline)) char *put_distant_time(vcd_writer_t *vcd, char *at) {
    if (vcd->stage == VCD_BEFORE_DUMPVARS)
        return open_dumpvars(vcd);
    if (vcd->stage == VCD_IN_DUMPVARS)
        at = close_dumpvars(vcd);
    vcd->thousands = vcd->time / 1000;
    char *end = put_decimal(put_text(vcd->time_prefix, "#"), vcd->thousands);
    vcd->time_prefix_length = (size_t)(end - vcd->time_prefix);
    return put_whole_time(vcd, at);
}

/* The last three digits of a time, and the end of its line. */
// clang-format off
#define TEN(start) \
    start "0\n" start "1\n" start "2\n" start "3\n" start "4\n" \
    start "5\n" start "6\n" start "7\n" start "8\n" start "9\n"
#define HUNDRED(start) \
    TEN(start "0") TEN(start "1") TEN(start "2") TEN(start "3") TEN(start "4") \
    TEN(start "5") TEN(start "6") TEN(start "7") TEN(start "8") TEN(start "9")
static const char TIME_ENDINGS[] =
    HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
    HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");
// clang-format on

static char *put_time(vcd_writer_t *vcd, char *at) {
    uint64_t time = vcd->time;
    if (time == vcd->written_time)
        return at;
    uint64_t rest = time - vcd->thousands * 1000;
    if (rest >= 1000 || time < 1000)
        return put_distant_time(vcd, at);
    size_t length = vcd->time_prefix_length;
    memcpy(at, vcd->time_prefix, 32);
    return mempcpy(at + length, &TIME_ENDINGS[4 * rest], 4);
}

char *vcd_start_changes(vcd_writer_t *vcd, uint64_t time) {
    vcd->time = time;
    char *at = put_time(vcd, vcd->sink->cursor);
    vcd->changes = at;
    return at;
}

void vcd_mark_time(vcd_writer_t *vcd, uint64_t time) {
    sink_advance(vcd->sink, vcd_start_changes(vcd, time));
    vcd->written_time = time;
    if (vcd->stage == VCD_IN_DUMPVARS)
        close_dumpvars(vcd);
}

/* The top 8 bits as 8 bytes of 0 or 1, the highest first in memory. */
static inline uint64_t spread(uint32_t bits) {
    return GUINT64_TO_LE(((bits >> 24) * 0x8040201008040201U >> 7) & 0x0101010101010101U);
}

/* The eight digits of each byte in turn. */
#define TWO(start) start "0" start "1"
#define EIGHT(start) TWO(start "00") TWO(start "01") TWO(start "10") TWO(start "11")
#define THIRTY_TWO(start) EIGHT(start "00") EIGHT(start "01") EIGHT(start "10") EIGHT(start "11")
#define HALF(start) \
    THIRTY_TWO(start "00") THIRTY_TWO(start "01") THIRTY_TWO(start "10") THIRTY_TWO(start "11")
static const char BYTES_IN_BINARY[] = HALF("0") HALF("1");

/* Makes all 32 characters and keeps `digits` of them, which is quicker than a loop that varies. */
static inline char *put_bits(char *at, uint32_t high, uint32_t x, uint32_t z, unsigned digits) {
#pragma GCC unroll 4
    for (unsigned done = 0; done < 32; done += 8) {
        uint64_t text;
        memcpy(&text, &BYTES_IN_BINARY[8 * (high << (32 - digits) << done >> 24)], sizeof text);
        text += spread(x << (32 - digits) << done) * ('x' - '0') +
                spread(z << (32 - digits) << done) * ('z' - '0');
        memcpy(at + done, &text, sizeof text);
    }
    return at + digits;
}

/* A reader extends a short value to the left: with x or z if it starts so, else with 0. */
static inline __attribute__((always_inline)) char *write_change(vcd_writer_t *vcd, char *at,
                                                                vcd_signal_t signal, uint32_t high,
                                                                uint32_t x, uint32_t z) {
    unsigned width = vcd->values[signal].width;
    vcd->values[signal].high = high;
    vcd->values[signal].unknown = (uint64_t)x << 32 | z;
    uint32_t all = UINT32_MAX >> (32 - width);
    if (width == 1) {
        *at++ = "01xz"[high + 2 * x + 3 * z];
    } else if ((x | z) && (x == all || z == all)) {
        at = mempcpy(at, x ? "bx " : "bz ", 3);
    } else {
        *at++ = 'b';
        at = put_bits(at, high, x, z, x | z ? width : 32 - (unsigned)__builtin_clz(high | 1));
        *at++ = ' ';
    }
    *at++ = vcd_code(signal);
    *at++ = '\n';
    return at;
}

char *vcd_write_number(vcd_writer_t *vcd, char *at, vcd_signal_t signal, uint32_t value) {
    return write_change(vcd, at, signal, value, 0, 0);
}

char *vcd_write_levels(vcd_writer_t *vcd, char *at, vcd_signal_t signal, uint32_t high, uint32_t x,
                       uint32_t z) {
    return write_change(vcd, at, signal, high, x, z);
}

static void dump_unknown(vcd_writer_t *vcd, uint64_t time, const char *command) {
    vcd_mark_time(vcd, time);
    char *at = put_text(vcd_start_changes(vcd, time), command);
    for (vcd_signal_t signal = 0; signal < vcd->count; signal++)
        at = put_unknown(vcd, at, signal);
    vcd_end_changes(vcd, put_text(at, "$end\n"));
}

void vcd_pause(vcd_writer_t *vcd, uint64_t time) {
    dump_unknown(vcd, time, "$dumpoff\n");
}

void vcd_resume(vcd_writer_t *vcd, uint64_t time) {
    dump_unknown(vcd, time, "$dumpon\n");
}
