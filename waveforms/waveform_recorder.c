/* waveforms/waveform_recorder.c: the bus, or one chip's pins, as VCD.
 *
 * The chips are asynchronous and have no clock pin, so there is no clock signal, and idle cycles
 * take no room. A wire shows, for a whole cycle, the level that it has as that cycle ends. */
#include <inttypes.h>

#include "waveforms/chip_view.h"
#include "waveforms/recorder.h"

/* In the order of their declaration. */
enum { A, D, RD, WR, RANK, SELECTED, VADDR, PADDR, ORIGIN, LINE };

typedef struct {
    recorder_t base;
    vcd_writer_t vcd;
    uint64_t clock_hz;
    uint64_t ticks_per_cycle; /* 0 where that is not whole, and a tick is 1 ns */
    uint32_t lanes;
    wires_t chip_pins;
    uint32_t unwritten_pins;
    bool has_closed;
    uint64_t closed_at;
} waveform_t;

static uint64_t time_of(const waveform_t *waveform, uint64_t cycle) {
    if (waveform->ticks_per_cycle)
        return cycle * waveform->ticks_per_cycle;
    return (uint64_t)((unsigned __int128)cycle * 1000000000 / waveform->clock_hz);
}

static void on_transfer(void *context, const probe_transfer_t *transfer) {
    waveform_t *waveform = context;
    vcd_writer_t *vcd = &waveform->vcd;
    char *at = vcd_start_changes(vcd, time_of(waveform, transfer->cycle));
    at = vcd_put(vcd, at, VADDR,
                 transfer->has_vaddr ? (wires_t){.high = transfer->vaddr}
                                     : (wires_t){.z = UINT32_MAX});
    at = vcd_put_number(vcd, at, PADDR, transfer->paddr);
    at = vcd_put_number(vcd, at, ORIGIN, transfer->origin);
    at = vcd_put_number(vcd, at, LINE, recorder_site(&waveform->base, transfer->site).line);
    vcd_end_changes(vcd, at);
}

static void on_bus_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    (void)count;
    waveform_t *waveform = context;
    vcd_writer_t *vcd = &waveform->vcd;
    char *at = vcd_start_changes(vcd, time_of(waveform, cycle));
    at = vcd_put_number(vcd, at, A, pins->a);
    at = vcd_put(vcd, at, D, pins->d);
    at = vcd_put_bit(vcd, at, RD, pins->rd);
    at = vcd_put_bit(vcd, at, WR, pins->wr);
    at = vcd_put_number(vcd, at, RANK, pins->rank);
    at = vcd_put_number(vcd, at, SELECTED, pins->selected);
    vcd_end_changes(vcd, at);
    recorder_check_sink(&waveform->base);
}

static void on_chip_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *bus) {
    (void)count;
    waveform_t *waveform = context;
    uint32_t chip = waveform->base.config.chip;
    waveform->base.saw_chip |= bus_selects(bus, waveform->lanes, chip);
    wires_t pins = bus_chip_pins(bus, waveform->lanes, chip);
    chip_view_set(&waveform->vcd, time_of(waveform, cycle), pins,
                  wires_differ(pins, waveform->chip_pins) | waveform->unwritten_pins);
    waveform->chip_pins = pins;
    waveform->unwritten_pins = 0;
    recorder_check_sink(&waveform->base);
}

static void show_idle_bus(waveform_t *waveform, uint64_t cycle) {
    bus_pins_t idle = machine_idle_pins(waveform->base.config.machine);
    waveform->base.probe.pins(waveform, cycle, 1, &idle);
}

/* A closed window ends with one idle cycle, so that its last strobe is seen to fall. */
static void window_closed(recorder_t *recorder, uint64_t cycle) {
    waveform_t *waveform = (waveform_t *)recorder;
    show_idle_bus(waveform, cycle);
    waveform->has_closed = true;
    waveform->closed_at = cycle;
}

static void window_opened(recorder_t *recorder, uint64_t cycle) {
    waveform_t *waveform = (waveform_t *)recorder;
    if (waveform->has_closed && cycle > waveform->closed_at) {
        vcd_pause(&waveform->vcd, time_of(waveform, waveform->closed_at + 1));
        vcd_resume(&waveform->vcd, time_of(waveform, cycle));
    }
    waveform->unwritten_pins = PINS_ALL;
}

static void finish(recorder_t *recorder) {
    waveform_t *waveform = (waveform_t *)recorder;
    vcd_mark_time(&waveform->vcd,
                  time_of(waveform, waveform->has_closed ? waveform->closed_at + 1 : 0));
}

static void declare_bus(vcd_writer_t *vcd, uint32_t lanes) {
    vcd_enter_scope(vcd, "bus");
    vcd_declare(vcd, "A", ADDRESS_PINS);
    vcd_declare(vcd, "D", 8 * lanes);
    vcd_declare(vcd, "RD", 1);
    vcd_declare(vcd, "WR", 1);
    vcd_declare(vcd, "rank", RANK_WIRES);
    vcd_declare(vcd, "selected", lanes);
    vcd_leave_scope(vcd);
    vcd_enter_scope(vcd, "transfer");
    vcd_declare(vcd, "vaddr", 32);
    vcd_declare(vcd, "paddr", 32);
    vcd_declare(vcd, "origin", 4);
    vcd_declare(vcd, "line", 32);
    vcd_leave_scope(vcd);
    vcd_end_declarations(vcd);
}

static char *describe(const waveform_t *waveform) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "clock %" PRIu64 " Hz; lanes %u;", waveform->clock_hz, waveform->lanes);
    if (waveform->base.config.chip != WHOLE_BUS) {
        g_string_append_printf(text, " chip %u", waveform->base.config.chip);
    } else {
        g_string_append(text, " origins");
        for (origin_t origin = 0; origin <= ORIGIN_REPLAY; origin++)
            g_string_append_printf(text, " %u=%s", origin, origin_name(origin));
    }
    return g_string_free(text, FALSE);
}

recorder_t *waveform_recorder(const recorder_config_t *config) {
    waveform_t *waveform = recorder_create(sizeof *waveform, config);
    waveform->base.window_opened = window_opened;
    waveform->base.window_closed = window_closed;
    waveform->base.finish = finish;
    waveform->clock_hz = machine_config(config->machine)->clock_hz;
    waveform->lanes = machine_config(config->machine)->lanes;

    /* sigrok makes a sample of every tick, so ticks are as long as they can be. Rounding times down
     * to 1 ns never shortens an interval below a datasheet time, since those are whole ns. */
    picoseconds_t tick = NANOSECONDS(1);
    if (1000000000 % waveform->clock_hz == 0) {
        picoseconds_t period = cycle_time(waveform->clock_hz, 1);
        tick = vcd_tick_for(period);
        waveform->ticks_per_cycle = period / tick;
    }
    g_autofree char *comment = describe(waveform);
    vcd_begin(&waveform->vcd, config->sink, tick, comment);

    if (config->chip == WHOLE_BUS) {
        declare_bus(&waveform->vcd, waveform->lanes);
        waveform->base.probe.transfer = on_transfer;
        waveform->base.probe.pins = on_bus_pins;
    } else {
        chip_view_declare(&waveform->vcd);
        waveform->base.probe.pins = on_chip_pins;
    }
    return &waveform->base;
}
