/* rtl/step_writer.h: a probe that writes what a machine does into blocks of steps. */
#pragma once
#include "hw/probe.h"
#include "rtl/steps.h"

/* Takes a full block, and returns one to fill. */
typedef block_t *block_exchange_t(void *context, block_t *full);

typedef struct {
    probe_t probe;
    block_exchange_t *exchange;
    void *context;
    const machine_t *tables; /* whose entries each step records, or NULL */
    block_t *block;
    bus_step_t *step; /* still open */
    run_t *next_run;  /* NULL between requests */
    uint32_t levels;  /* the bits of a command that outlast a request */
    uint32_t wires;   /* of D */
    bool asleep;
} step_writer_t;

/* The writer must not move afterwards. Attach its probe before the machine's first cycle. */
void step_writer_init(step_writer_t *writer, const machine_t *machine, bool with_entries,
                      block_t *first, block_exchange_t *exchange, void *context);

/* Returns the last block. Call it between requests, with the probe detached. */
block_t *step_writer_finish(step_writer_t *writer);
