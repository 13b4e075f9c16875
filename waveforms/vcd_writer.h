/* waveforms/vcd_writer.h: four-valued signals as VCD text (IEEE 1364-2005, section 18).
 *
 * Declare the signals and end the declarations. Then give times in order, each as often as is
 * convenient, with any signals' values: only changes are written.
 *
 *     char *at = vcd_start_changes(vcd, time);
 *     at = vcd_put_number(vcd, at, signal, value);
 *     vcd_end_changes(vcd, at);
 *
 * The values of the first time go in $dumpvars, with X for any signal that has none by then. End
 * with vcd_mark_time(). The text holds no date, so traces can be compared. */
#pragma once
#include "hw/datasheet.h"
#include "hw/pins.h"
#include "io/sink.h"

enum { VCD_MOST_SIGNALS = 64 };
_Static_assert(VCD_MOST_SIGNALS * 40 < SINK_RESERVE,
               "the sink has room for a change of every signal");

typedef unsigned vcd_signal_t;

typedef struct {
    sink_t *sink;
    picoseconds_t tick; /* the timescale */
    uint64_t time, written_time;
    enum { VCD_BEFORE_DUMPVARS, VCD_IN_DUMPVARS, VCD_AFTER_DUMPVARS } stage;
    const char *changes; /* where those now being put start, after their time */
    /* "#" and all but the last three digits of the time, which seldom change. */
    uint64_t thousands;
    char time_prefix[48];
    size_t time_prefix_length;
    unsigned count;
    struct {
        uint64_t unknown; /* X above Z */
        uint32_t high, width;
    } values[VCD_MOST_SIGNALS];
} vcd_writer_t;

/* The longest timescale, at most 1 us, in which `interval` is whole. */
picoseconds_t vcd_tick_for(picoseconds_t interval);

/* `tick` is a power of ten. The sink is borrowed. */
void vcd_begin(vcd_writer_t *vcd, sink_t *sink, picoseconds_t tick, const char *comment);
void vcd_enter_scope(vcd_writer_t *vcd, const char *name);
void vcd_leave_scope(vcd_writer_t *vcd);

/* Signals are numbered from 0 as they are declared, and are 1 to 32 wires wide. */
vcd_signal_t vcd_declare(vcd_writer_t *vcd, const char *name, unsigned width);
void vcd_end_declarations(vcd_writer_t *vcd);

/* Writes a time even though nothing changes, which is how a trace says where it ends. */
void vcd_mark_time(vcd_writer_t *vcd, uint64_t time);

/* $dumpoff and $dumpon. After vcd_resume(), put every signal. */
void vcd_pause(vcd_writer_t *vcd, uint64_t time);
void vcd_resume(vcd_writer_t *vcd, uint64_t time);

/* ---- Changes. Put each signal at most once; wires beyond its width must be 0. ---- */

char *vcd_start_changes(vcd_writer_t *vcd, uint64_t time);

/* With no change, it leaves out the time too. */
static inline void vcd_end_changes(vcd_writer_t *vcd, char *at) {
    if (at == vcd->changes)
        return;
    vcd->written_time = vcd->time;
    sink_advance(vcd->sink, at);
}

/* These codes leave out # and $, which simple readers take for a time or a command. */
static inline char vcd_code(vcd_signal_t signal) {
    return (char)('%' + signal);
}

/* For a signal of one wire. It has no branch, since the host could not predict a strobe. */
static inline char *vcd_put_bit(vcd_writer_t *vcd, char *at, vcd_signal_t signal, bool value) {
    bool changed = (vcd->values[signal].high ^ value) | vcd->values[signal].unknown;
    vcd->values[signal].high = value;
    vcd->values[signal].unknown = 0;
    at[0] = (char)('0' + value);
    at[1] = vcd_code(signal);
    at[2] = '\n';
    return at + 3 * changed;
}

/* These two write a value whether or not it has changed. */
char *vcd_write_number(vcd_writer_t *vcd, char *at, vcd_signal_t signal, uint32_t value);
char *vcd_write_levels(vcd_writer_t *vcd, char *at, vcd_signal_t signal, uint32_t high, uint32_t x,
                       uint32_t z);

static inline char *vcd_put_number(vcd_writer_t *vcd, char *at, vcd_signal_t signal,
                                   uint32_t value) {
    bool changed = (vcd->values[signal].high ^ value) | vcd->values[signal].unknown;
    return changed ? vcd_write_number(vcd, at, signal, value) : at;
}

static inline char *vcd_put(vcd_writer_t *vcd, char *at, vcd_signal_t signal, wires_t value) {
    uint64_t unknown = (uint64_t)value.x << 32 | value.z;
    if (vcd->values[signal].high == value.high && vcd->values[signal].unknown == unknown)
        return at;
    return unknown ? vcd_write_levels(vcd, at, signal, value.high, value.x, value.z)
                   : vcd_write_number(vcd, at, signal, value.high);
}
