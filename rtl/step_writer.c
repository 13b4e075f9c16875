#include "rtl/step_writer.h"

#include <assert.h>
#include <string.h>

#include "mmu/bare.h"

enum {
    SLEEP_CYCLES_CLOCKED = 16,
    /* Fills the bytes of a word that a write leaves out, so that storing them would show. */
    FILLER = 0x5a5a5a5a,
};

static void open_step(step_writer_t *writer) {
    writer->step = (bus_step_t *)(writer->block->bytes + writer->block->used);
    *writer->step = (bus_step_t){.access.command = writer->levels};
}

static void hand_over(step_writer_t *writer, block_ending_t ending) {
    writer->block->ending = ending;
    writer->block = writer->exchange(writer->context, writer->block);
    writer->block->used = 0;
}

static void close_step(step_writer_t *writer) {
    block_t *block = writer->block;
    block->used = (uint8_t *)step_next(writer->step) - block->bytes;
    if (block->used >= BLOCK_BYTES)
        hand_over(writer, BLOCK_FULL);
    open_step(writer);
}

static void close_idle_step(step_writer_t *writer) {
    if (writer->step->idle.count)
        close_step(writer);
}

static run_t run_of(const step_writer_t *writer, const bus_pins_t *pins, uint16_t count) {
    uint32_t status = pins->selected |
                      nonzero_lanes(~pins->d.z & writer->wires) << RTL_DRIVEN_SHIFT |
                      pins->rd * RTL_RD | pins->wr * RTL_WR;
    return (run_t){pins->d.high, pins->rank * CHIP_BYTES + pins->a, pins->d.x, status, count};
}

static void record_idle(step_writer_t *writer, uint64_t cycle, uint64_t count, run_t run) {
    if (writer->asleep && count > SLEEP_CYCLES_CLOCKED)
        count = SLEEP_CYCLES_CLOCKED;
    while (count) {
        bus_step_t *step = writer->step;
        uint64_t room = UINT16_MAX - step->idle.count;
        uint64_t taken = count < room ? count : room;
        run.count = step->idle.count + taken;
        step->idle = run;
        cycle += taken;
        step->access.cycle = cycle;
        count -= taken;
        if (count || writer->asleep)
            close_step(writer);
    }
}

static void on_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    step_writer_t *writer = context;
    run_t run = run_of(writer, pins, count);
    if (writer->next_run)
        *writer->next_run++ = run;
    else
        record_idle(writer, cycle, count, run);
}

static void on_idle(void *context, uint64_t cycle, uint64_t count, bool asleep) {
    (void)cycle, (void)count;
    ((step_writer_t *)context)->asleep = asleep;
}

static void record_data(bus_step_t *step, const uint8_t *data) {
    uint32_t *words = step_data(step);
    uint32_t size = step->access.command & RTL_SIZE;
    uint8_t *first = (uint8_t *)words + step->access.address % 4;
    words[0] = words[step->words - 1] = FILLER;
    if (size == 4)
        memcpy(first, data, 4); /* by far the commonest, and then a single move */
    else
        memcpy(first, data, size);
}

static rtl_access_t access_of(const step_writer_t *writer, const probe_request_t *request) {
    uint32_t command = writer->levels | RTL_REQUEST | request->size | request->write * RTL_WRITE |
                       request->user * RTL_USER | request->physical * RTL_PHYSICAL;
    return (rtl_access_t){request->cycle, command, request->address, request->site};
}

static void on_request(void *context, const probe_request_t *request) {
    step_writer_t *writer = context;
    bus_step_t *step = writer->step;
    step->access = access_of(writer, request);
    step->words = (request->address % 4 + request->size + 3) / 4;
    if (request->write)
        record_data(step, request->data);
    writer->next_run = step_runs(step);
}

static void record_entries_of(const machine_t *machine, bus_step_t *step, vaddr_t address) {
    page_walk_t walk = bare_peek_walk(machine, address);
    for (uint32_t level = 0; level < walk.level_count; level++)
        step_entries(step)[step->entries++] = walk.levels[level];
}

static void record_entries(const machine_t *machine, bus_step_t *step) {
    vaddr_t first = step->access.address, last = first + (step->access.command & RTL_SIZE) - 1;
    record_entries_of(machine, step, first);
    if (page_base(last) != page_base(first))
        record_entries_of(machine, step, last);
}

static void on_response(void *context, const probe_response_t *response) {
    step_writer_t *writer = context;
    bus_step_t *step = writer->step;
    step->fault = response->fault;
    step->error_code = response->error_code;
    step->paddr[0] = response->fault ? response->cr2 : response->paddr[0];
    step->paddr[1] = response->paddr[1];
    if (!response->fault && !(step->access.command & RTL_WRITE))
        record_data(step, response->data);

    /* The last cycle has a run to itself, which carries the response. */
    run_t *last = writer->next_run - 1;
    if (last->count > 1) {
        last->count--;
        last[1] = last[0];
        last[1].count = 1;
        last++;
    }
    last->status |= RTL_DONE | response->fault * RTL_FAULT;
    step->runs = last + 1 - step_runs(step);
    if (writer->tables && !(step->access.command & RTL_PHYSICAL))
        record_entries(writer->tables, step);
    assert((uint8_t *)step_next(step) - (uint8_t *)step <= LARGEST_STEP);
    writer->next_run = NULL;
    close_step(writer);
}

static void on_control(void *context, uint64_t cycle, control_t control, uint32_t value) {
    (void)cycle;
    step_writer_t *writer = context;
    close_idle_step(writer);
    if (control == CONTROL_WP) {
        writer->levels = RTL_OUT_OF_RESET | (value ? RTL_WP : 0);
        writer->step->access.command = writer->levels;
    } else {
        writer->step->strobe = control == CONTROL_CR3 ? RTL_LOAD_CR3 : RTL_INVLPG;
        writer->step->operand = value >> PAGE_SHIFT;
    }
}

static void on_reset(void *context, const probe_request_t *interrupted, uint32_t after) {
    step_writer_t *writer = context;
    close_idle_step(writer);
    writer->block->interrupted = interrupted ? access_of(writer, interrupted) : (rtl_access_t){0};
    writer->block->interrupted_after = interrupted ? after : 0;
    hand_over(writer, BLOCK_BEFORE_RESET);
    writer->levels = RTL_OUT_OF_RESET;
    open_step(writer);
}

void step_writer_init(step_writer_t *writer, const machine_t *machine, bool with_entries,
                      block_t *first, block_exchange_t *exchange, void *context) {
    *writer = (step_writer_t){.probe = {.context = writer,
                                        .pins = on_pins,
                                        .idle = on_idle,
                                        .request = on_request,
                                        .response = on_response,
                                        .control = on_control,
                                        .reset = on_reset},
                              .tables = with_entries ? machine : NULL,
                              .exchange = exchange,
                              .context = context,
                              .block = first,
                              .levels = RTL_OUT_OF_RESET,
                              .wires = UINT32_MAX >> (32 - 8 * machine_config(machine)->lanes)};
    first->used = 0;
    open_step(writer);
}

block_t *step_writer_finish(step_writer_t *writer) {
    assert(!writer->next_run);
    close_idle_step(writer);
    writer->block->ending = BLOCK_LAST;
    return writer->block;
}
