#include "rtl/side_by_side.h"

#include "waveforms/vcd_writer.h"

enum { SCOPES = 5, MOST_SIGNALS = 16 };

typedef struct {
    const char *name;
    unsigned width; /* 0 ends a list */
    wires_t value;
} signal_t;

typedef struct {
    const char *name;
    signal_t signals[MOST_SIGNALS];
} scope_t;

static signal_t bit(const char *name, uint32_t value) {
    return (signal_t){name, 1, {.high = value != 0}};
}

static signal_t number(const char *name, unsigned width, uint32_t value) {
    return (signal_t){name, width, {.high = value}};
}

static signal_t number_if(bool valid, const char *name, unsigned width, uint32_t value) {
    return valid ? number(name, width, value) : (signal_t){name, width, {.x = ~0U >> (32 - width)}};
}

static scope_t cpu_scope(const rtl_inputs_t *in) {
    uint32_t command = in->command;
    bool requesting = command & RTL_REQUEST;
    return (scope_t){"cpu",
                     {bit("rst_n", command & RTL_OUT_OF_RESET), bit("req", requesting),
                      bit("req_write", command & RTL_WRITE), bit("req_user", command & RTL_USER),
                      bit("req_physical", command & RTL_PHYSICAL),
                      number_if(requesting, "req_address", 32, in->address),
                      number_if(requesting, "req_size", 13, command & RTL_SIZE),
                      number_if(command & RTL_WRITE, "req_wdata", 32, in->wdata),
                      bit("load_cr3", command & RTL_LOAD_CR3), bit("invlpg", command & RTL_INVLPG),
                      number_if(command & (RTL_LOAD_CR3 | RTL_INVLPG), "operand", 20, in->operand),
                      bit("wp", command & RTL_WP)}};
}

static scope_t bus_scope(const char *name, uint32_t lanes, run_t run) {
    bus_pins_t pins = run_pins(run, lanes);
    return (scope_t){name,
                     {number("rank", RANK_WIRES, pins.rank),
                      number("selected", lanes, pins.selected),
                      number("A", ADDRESS_PINS, pins.a),
                      {"D", 8 * lanes, pins.d},
                      bit("RD", pins.rd),
                      bit("WR", pins.wr),
                      bit("rsp_done", run.status & RTL_DONE),
                      bit("rsp_fault", run.status & RTL_FAULT)}};
}

static scope_t result_scope(const rtl_sample_t *sample) {
    const rtl_outputs_t *out = &sample->rtl;
    bool word = out->late.status & RTL_WORD, fault = out->late.status & RTL_FAULT;
    bool reads = !(sample->inputs.command & RTL_WRITE);
    return (scope_t){"rtl_results",
                     {bit("rsp_word", word), number_if(word && reads, "rsp_rdata", 32, out->rdata),
                      number_if(word, "rsp_paddr", 32, out->address),
                      number_if(fault, "rsp_error", 4, out->error),
                      number_if(fault, "rsp_cr2", 32, out->address)}};
}

typedef struct {
    scope_t scopes[SCOPES];
} view_t;

/* A response counts only as the cycle ends, so both halves show that one. */
static view_t view_of(const rtl_sample_t *sample, rtl_half_t half, uint32_t lanes) {
    half.status = (half.status & ~RTL_RESPONSE) | (sample->rtl.late.status & RTL_RESPONSE);
    return (view_t){{cpu_scope(&sample->inputs),
                     bus_scope("model", lanes, sample->model),
                     bus_scope("rtl", lanes, run_of_half(half)),
                     result_scope(sample),
                     {"time", {number("cycle", 32, (uint32_t)sample->cycle)}}}};
}

/* Any cycle's view will do, since all have the same signals. */
static void declare(vcd_writer_t *vcd, view_t view) {
    for (const scope_t *scope = view.scopes; scope < view.scopes + SCOPES; scope++) {
        vcd_enter_scope(vcd, scope->name);
        for (const signal_t *signal = scope->signals; signal->width; signal++)
            vcd_declare(vcd, signal->name, signal->width);
        vcd_leave_scope(vcd);
    }
    vcd_end_declarations(vcd);
}

static void show(vcd_writer_t *vcd, uint64_t time, view_t view) {
    char *at = vcd_start_changes(vcd, time);
    vcd_signal_t next = 0;
    for (const scope_t *scope = view.scopes; scope < view.scopes + SCOPES; scope++)
        for (const signal_t *signal = scope->signals; signal->width; signal++)
            at = vcd_put(vcd, at, next++, signal->value);
    vcd_end_changes(vcd, at);
}

void rtl_write_side_by_side(sink_t *sink, const rtl_verdict_t *verdict,
                            const machine_config_t *machine) {
    uint64_t half_hz = 2 * machine->clock_hz;
    vcd_writer_t vcd;
    vcd_begin(&vcd, sink, vcd_tick_for(cycle_time(half_hz, 1)),
              "The C model beside the RTL, up to their first difference");
    declare(&vcd, view_of(verdict->history, (rtl_half_t){0}, machine->lanes));

    uint64_t half = 0;
    for (uint64_t n = verdict->clocked - MIN(verdict->clocked, HISTORY_CYCLES);
         n < verdict->clocked; n++) {
        const rtl_sample_t *sample = &verdict->history[n % HISTORY_CYCLES];
        half = MAX(half, 2 * sample->cycle); /* the cycles of a reset are not the model's */
        show(&vcd, cycle_time(half_hz, half++) / vcd.tick,
             view_of(sample, sample->rtl.early, machine->lanes));
        show(&vcd, cycle_time(half_hz, half++) / vcd.tick,
             view_of(sample, sample->rtl.late, machine->lanes));
    }
    vcd_mark_time(&vcd, cycle_time(half_hz, half) / vcd.tick);
}
