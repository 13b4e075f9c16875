/* hw/controller.c: the pin engine. Every cycle of every transfer puts levels on the wires and lets
 * the chips answer, and a read's data is what was on D as its last cycle ended. */
#include "hw/bus.h"

/* The states of the wires: a read has three (address, X, data), and so has a write. */
enum { STATE_ADDRESS, STATE_STROBE, STATE_END, STATE_COUNT };

typedef struct {
    bus_pins_t pins[STATE_COUNT];
    uint32_t cycles[STATE_COUNT];
} waveform_t;

typedef struct {
    bus_t *bus;
    bus_pins_t pins; /* as the controller drives them */
    uint32_t elapsed;
    bool wr_was_high;
    /* These are constants where the code is inlined, so that each use gets its own copy. */
    bool healthy;
    waveform_t *waveform; /* NULL where nobody watches */
} controller_t;

/* Takes a copy of the pins, so that the controller's own can stay in host registers. */
ALWAYS_INLINE wires_t clock_broken(board_t *board, bus_pins_t pins, board_moment_t moment) {
    return board_clock(board, &pins, moment);
}

/* Holds the controller's outputs for a phase. Returns D as the last cycle ends. */
ALWAYS_INLINE wires_t run_phase(controller_t *controller, int state, uint32_t cycles) {
    board_t *board = &controller->bus->board;
    const bus_pins_t *pins = &controller->pins;
    wires_t d;
    do {
        board_moment_t moment = {
            .accessed = ++controller->elapsed >= controller->bus->access_cycles,
            .wr_fell = controller->wr_was_high && !pins->wr,
        };
        d = controller->healthy ? rank_clock(board, pins, moment)
                                : clock_broken(board, *pins, moment);
        controller->wr_was_high = pins->wr;
        if (controller->waveform) {
            int shown = pins->rd && moment.accessed ? STATE_END : state;
            controller->waveform->pins[shown] =
                (bus_pins_t){d, pins->rank, pins->a, pins->selected, pins->rd, pins->wr};
            controller->waveform->cycles[shown]++;
        }
    } while (--cycles > 0);
    return d;
}

/* Returns the `size` bytes that were written or sampled, the lowest first. */
ALWAYS_INLINE wires_t run_transfer(controller_t controller, bool write, uint32_t paddr,
                                   uint32_t size, uint32_t data) {
    bus_t *bus = controller.bus;
    uint32_t word = paddr >> bus->board.lane_shift;
    uint32_t lane = paddr & (bus->board.lanes - 1);
    uint32_t lanes = ((1U << size) - 1) << lane;
    uint32_t wires = lane_wires(lanes);
    controller.pins = (bus_pins_t){
        .d.z = UINT32_MAX,
        .rank = word / CHIP_BYTES,
        .a = word % CHIP_BYTES,
        .selected = paddr < bus->board.bytes ? lanes : 0,
    };
    bus->transfers[write].count++;
    bus->cycles += bus->transfers[write].cycles;

    run_phase(&controller, STATE_ADDRESS, bus->timing.address);
    if (write) {
        controller.pins.d = (wires_t){.high = data << 8 * lane, .z = ~wires};
        controller.pins.wr = true;
        run_phase(&controller, STATE_STROBE, bus->timing.write_strobe);
        controller.pins.wr = false;
        run_phase(&controller, STATE_END, bus->timing.write_hold);
        return (wires_t){.high = data};
    }
    controller.pins.rd = true;
    wires_t d = run_phase(&controller, STATE_STROBE, bus->timing.read_strobe);
    return (wires_t){.high = (d.high & wires) >> 8 * lane, .x = ((d.x | d.z) & wires) >> 8 * lane};
}

/* Plays a transfer to the chip model, in real time, as the chip of its lowest byte sees it. */
static void check_timing(bus_t *bus, const probe_transfer_t *transfer) {
    cell_place_t place = cell_place(bus->board.lanes, transfer->paddr);
    wires_t quiet = {.high = 1U << PIN_VCC | place.a, .z = PINS_D};
    wires_t held = {.high = quiet.high | (transfer->data & 0xff) << PIN_D0};
    uint64_t strobe = transfer->cycle + bus->timing.address;
    picoseconds_t start = cycle_time(bus->clock_hz, transfer->cycle);
    picoseconds_t end = cycle_time(bus->clock_hz, bus->cycles);

    /* The decoder needs its time even if A stays the same, so every address counts as new. */
    chip_drive(bus->monitor, start, wires_merge(quiet, PINS_A, (wires_t){.x = PINS_A}));
    bus->monitored_chip = place.chip;
    chip_drive(bus->monitor, start, quiet);
    chip_drive(bus->monitor, cycle_time(bus->clock_hz, strobe),
               transfer->write ? wires_with(held, PIN_WR, LOGIC_1)
                               : wires_with(quiet, PIN_RD, LOGIC_1));
    if (transfer->write)
        chip_drive(bus->monitor, cycle_time(bus->clock_hz, strobe + bus->timing.write_strobe),
                   held);
    else
        chip_sample(bus->monitor, end);
    chip_drive(bus->monitor, end, quiet);
}

static void show_waveform(bus_t *bus, uint64_t cycle, waveform_t *waveform) {
    for (int state = 0; state < STATE_COUNT; state++) {
        if (waveform->cycles[state] == 0)
            continue;
        waveform->pins[state].d.z &= board_wires(&bus->board);
        BUS_NOTIFY(bus, pins, cycle, waveform->cycles[state], &waveform->pins[state]);
        cycle += waveform->cycles[state];
    }
}

/* Runs a transfer that may meet events, broken chips, probes or the timing monitor. */
static __attribute__((noinline)) uint32_t run_watched_transfer(bus_t *bus, bool write,
                                                               uint32_t paddr, uint32_t size,
                                                               uint32_t data, bus_label_t label) {
    bus_catch_up(bus);
    board_t *board = &bus->board;
    if (!board_is_plain(board, paddr) && paddr < board->bytes)
        board_touch(board, paddr, size);

    uint64_t cycle = bus->cycles;
    waveform_t waveform;
    memset(waveform.cycles, 0, sizeof waveform.cycles);
    wires_t result;
    if (board->lane_jammed || board->blocks[paddr >> BLOCK_SHIFT] & BLOCK_BROKEN)
        result = run_transfer((controller_t){.bus = bus, .waveform = &waveform}, write, paddr, size,
                              data);
    else
        result = run_transfer((controller_t){.bus = bus, .healthy = true, .waveform = &waveform},
                              write, paddr, size, data);

    probe_transfer_t transfer = {
        .cycle = cycle,
        .vaddr = label.has_vaddr ? label.vaddr : 0,
        .paddr = paddr,
        .data = result.high,
        .unknown = result.x,
        .site = bus->site,
        .origin = label.origin,
        .size = size,
        .write = write,
        .has_vaddr = label.has_vaddr,
    };
    BUS_NOTIFY(bus, transfer, &transfer);
    if (bus->pins_watched) {
        bus->word = paddr >> board->lane_shift;
        show_waveform(bus, cycle, &waveform);
    }
    if (bus->monitor)
        check_timing(bus, &transfer);
    return result.high;
}

/* 1 to 4 bytes as a number, the lowest first, and back again. A whole word is one move. */
ALWAYS_INLINE uint32_t gather(const uint8_t *bytes, uint32_t size) {
    uint32_t value = 0;
    if (size == sizeof value)
        memcpy(&value, bytes, sizeof value);
    else
        for (uint32_t i = 0; i < size; i++)
            value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

ALWAYS_INLINE void scatter(uint8_t *bytes, uint32_t size, uint32_t value) {
    if (size == sizeof value)
        memcpy(bytes, &value, sizeof value);
    else
        for (uint32_t i = 0; i < size; i++)
            bytes[i] = value >> 8 * i;
}

ALWAYS_INLINE void run_transfers(bus_t *bus, bool write, uint32_t paddr, uint8_t *data,
                                 uint32_t size, bus_label_t label) {
    while (size > 0) {
        uint32_t room = bus->board.lanes - (paddr & (bus->board.lanes - 1));
        uint32_t part = size < room ? size : room;
        uint32_t value = write ? gather(data, part) : 0;
        if (LIKELY(!bus->sees_each_transfer && bus->cycles < bus->next_event &&
                   board_is_plain(&bus->board, paddr)))
            value =
                run_transfer((controller_t){.bus = bus, .healthy = true}, write, paddr, part, value)
                    .high;
        else
            value = run_watched_transfer(bus, write, paddr, part, value, label);
        if (!write)
            scatter(data, part, value);
        paddr += part;
        label.vaddr += part;
        data += part;
        size -= part;
    }
}

void controller_move(bus_t *bus, bool write, uint32_t paddr, uint8_t *data, uint32_t size,
                     bus_label_t label) {
    if (write)
        run_transfers(bus, true, paddr, data, size, label);
    else
        run_transfers(bus, false, paddr, data, size, label);
}
