/* waveforms/vcd_writer.h: four-valued signals as VCD text (IEEE 1364-2005, section 18).
 *
 * Declare the signals, end the declarations, then give times in order and set signals as often as
 * is convenient: only changes are written. The text holds no date, so traces can be compared. */
#pragma once
#include "hw/datasheet.h"
#include "hw/pins.h"
#include "waveforms/io/sink.h"

enum { VCD_MOST_SIGNALS = 64 };

typedef unsigned vcd_signal_t;

typedef struct {
    sink_t *sink;
    picoseconds_t tick; /* the timescale */
    uint64_t time, written_time;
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

static inline void vcd_set_time(vcd_writer_t *vcd, uint64_t ticks) {
    vcd->time = ticks;
}

/* Writes the time even if nothing changes, which is how a trace says where it ends. */
void vcd_mark_time(vcd_writer_t *vcd);

/* $dumpoff and $dumpon. After vcd_resume(), set every signal. */
void vcd_pause(vcd_writer_t *vcd);
void vcd_resume(vcd_writer_t *vcd);

void vcd_write_number(vcd_writer_t *vcd, vcd_signal_t signal, uint32_t value);
void vcd_write_levels(vcd_writer_t *vcd, vcd_signal_t signal, uint32_t high, uint32_t x,
                      uint32_t z);

/* Wires beyond the signal's width must be 0. */
static inline void vcd_set_number(vcd_writer_t *vcd, vcd_signal_t signal, uint32_t value) {
    if (vcd->values[signal].high != value || vcd->values[signal].unknown)
        vcd_write_number(vcd, signal, value);
}

static inline void vcd_set(vcd_writer_t *vcd, vcd_signal_t signal, wires_t value) {
    uint64_t unknown = (uint64_t)value.x << 32 | value.z;
    if (!unknown)
        vcd_set_number(vcd, signal, value.high);
    else if (vcd->values[signal].high != value.high || vcd->values[signal].unknown != unknown)
        vcd_write_levels(vcd, signal, value.high, value.x, value.z);
}
