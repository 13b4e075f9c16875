/* waveforms/recorder.h: a probe that streams what it sees to a sink, in constant memory. */
#pragma once
#include "io/sink.h"
#include "mmu/machine.h"
#include "waveforms/site.h"

#define WHOLE_BUS UINT32_MAX

typedef struct {
    machine_t *machine;
    sink_t *sink; /* borrowed. If it fails, the recorder halts the machine */
    site_namer_t sites;
    uint32_t chip; /* the only one to record, or WHOLE_BUS */
    bool csv;      /* for tables: CSV, not a listing for people */
    /* For tables: if set, only the workload's accesses that it wants get a row. */
    bool (*wants)(void *context, vaddr_t address, uint32_t size);
    void *wants_context;
} recorder_config_t;

typedef struct recorder recorder_t;

/* Each kind's state begins with this. */
struct recorder {
    recorder_config_t config;
    probe_t probe;
    bool saw_chip; /* if it records one chip: some transfer has selected that */
    /* These may be NULL. A pin script's chip is on no board, so no probe sees it. */
    void (*lone_chip)(recorder_t *recorder, picoseconds_t time, wires_t pins, uint32_t site);
    void (*window_opened)(recorder_t *recorder, uint64_t cycle);
    void (*window_closed)(recorder_t *recorder, uint64_t cycle);
    void (*finish)(recorder_t *recorder);
};

recorder_t *waveform_recorder(const recorder_config_t *config); /* VCD */
recorder_t *transfer_recorder(const recorder_config_t *config); /* a row for each transfer */
recorder_t *page_recorder(const recorder_config_t *config); /* a row for each page of an access */

recorder_t *lone_chip_waveform(const recorder_config_t *config);
recorder_t *lone_chip_table(const recorder_config_t *config); /* a row for each change */

/* A recorder costs the machine nothing outside its windows. Call these between accesses, or from an
 * event. */
void recorder_open_window(recorder_t *recorder, uint64_t cycle);
void recorder_close_window(recorder_t *recorder, uint64_t cycle);

/* Writes the end of the trace, once no window is open, and frees the recorder. */
void recorder_finish(recorder_t *recorder);

/* ---- For the kinds ---- */

/* `size` is that of the kind's state, which starts as zeros. */
void *recorder_create(size_t size, const recorder_config_t *config);

static inline site_t recorder_site(const recorder_t *recorder, uint32_t site) {
    return recorder->config.sites.describe(recorder->config.sites.context, site);
}

static inline bool recorder_wants(const recorder_t *recorder, bool has_vaddr, vaddr_t address,
                                  uint32_t size) {
    const recorder_config_t *config = &recorder->config;
    return !config->wants || (has_vaddr && config->wants(config->wants_context, address, size));
}

static inline void recorder_check_sink(const recorder_t *recorder) {
    if (recorder->config.sink->error_number)
        machine_halt(recorder->config.machine, HALT_REQUESTED, "the trace cannot be written");
}
