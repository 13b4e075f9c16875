#include "hw/bus.h"

/* Works out again which transfers may skip the pins. Call it after any change to the probes, the
 * engine or the events. */
static void update_shortcuts(bus_t *bus) {
    bus->pins_watched = bus->pages_watched = false;
    bus->sees_each_transfer = bus->monitor || bus->board.lane_jammed;
    for (uint32_t i = 0; i < bus->probe_count; i++) {
        bus->pins_watched |= bus->probes[i]->pins != NULL;
        bus->pages_watched |= bus->probes[i]->page != NULL;
        bus->sees_each_transfer |= bus->probes[i]->pins || bus->probes[i]->transfer;
    }
    bus->next_event = schedule_deadline(&bus->schedule);
    bus->copy_until = bus->engine == ENGINE_PIN || bus->sees_each_transfer ? 0 : bus->next_event;
}

static bool any_phase_shorter(bus_timing_t timing, bus_timing_t safe) {
    return timing.address < safe.address || timing.read_strobe < safe.read_strobe ||
           timing.write_strobe < safe.write_strobe || timing.write_hold < safe.write_hold;
}

bool bus_init(bus_t *bus, board_t board, uint64_t clock_hz, bus_timing_t forced,
              violation_handler_t *report, void *context) {
    bus_timing_t timing = bus_timing_for(clock_hz, forced);
    bus_timing_t soonest_read = bus_timing_for(clock_hz, (bus_timing_t){.address = timing.address});
    *bus = (bus_t){
        .board = board,
        .clock_hz = clock_hz,
        .timing = timing,
        .transfers = {{.cycles = timing.address + timing.read_strobe},
                      {.cycles = timing.address + timing.write_strobe + timing.write_hold}},
        .access_cycles = timing.address + soonest_read.read_strobe,
    };
    if (any_phase_shorter(timing, bus_timing_for(clock_hz, (bus_timing_t){0}))) {
        bus->monitor = chip_create(report, context);
        if (!bus->monitor)
            return false;
    }
    update_shortcuts(bus);
    return true;
}

void bus_free(bus_t *bus) {
    board_free(&bus->board);
    schedule_free(&bus->schedule);
    chip_destroy(bus->monitor);
}

void bus_set_engine(bus_t *bus, engine_t engine) {
    bus->engine = engine;
    update_shortcuts(bus);
}

bool bus_attach(bus_t *bus, const probe_t *probe) {
    if (bus->probe_count == MAX_PROBES)
        return false;
    /* The fast engine leaves no address on the bus, and a trace must not show which engine ran. */
    if (!bus->pins_watched)
        bus->word = 0;
    bus->probes[bus->probe_count++] = probe;
    update_shortcuts(bus);
    return true;
}

void bus_detach(bus_t *bus, const probe_t *probe) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bus->probe_count; i++)
        if (bus->probes[i] != probe)
            bus->probes[kept++] = bus->probes[i];
    bus->probe_count = kept;
    update_shortcuts(bus);
}

bool bus_schedule(bus_t *bus, event_t event) {
    bool added = schedule_add(&bus->schedule, event);
    update_shortcuts(bus);
    return added;
}

void bus_run_next_event(bus_t *bus) {
    event_t event = schedule_take(&bus->schedule);
    update_shortcuts(bus);
    event.handler(event.context, bus->cycles);
}

bus_pins_t bus_idle_pins(const bus_t *bus) {
    bus_pins_t pins = {
        .d.z = UINT32_MAX, .rank = bus->word / CHIP_BYTES, .a = bus->word % CHIP_BYTES};
    if (bus->board.lane_jammed)
        pins.d = board_settle(&bus->board, &pins, true);
    pins.d.z &= board_wires(&bus->board);
    return pins;
}

void bus_idle(bus_t *bus, uint64_t cycles, bool asleep) {
    while (cycles > 0) {
        bus_catch_up(bus);
        uint64_t start = bus->cycles;
        uint64_t count = cycles < bus->next_event - start ? cycles : bus->next_event - start;
        bus->cycles += count;
        bus->cycles_asleep += asleep ? count : 0;
        cycles -= count;
        BUS_NOTIFY(bus, idle, start, count, asleep);
        if (bus->pins_watched) {
            bus_pins_t pins = bus_idle_pins(bus);
            BUS_NOTIFY(bus, pins, start, count, &pins);
        }
    }
}
