#include "waveforms/recorder.h"

void *recorder_create(size_t size, const recorder_config_t *config) {
    recorder_t *recorder = g_malloc0(size);
    recorder->config = *config;
    recorder->probe.context = recorder;
    return recorder;
}

void recorder_finish(recorder_t *recorder) {
    if (recorder->finish)
        recorder->finish(recorder);
    g_free(recorder);
}

void recorder_open_window(recorder_t *recorder, uint64_t cycle) {
    if (recorder->window_opened)
        recorder->window_opened(recorder, cycle);
    if (!machine_attach(recorder->config.machine, &recorder->probe))
        machine_halt(recorder->config.machine, HALT_HOST, "the machine has too many probes");
}

void recorder_close_window(recorder_t *recorder, uint64_t cycle) {
    machine_detach(recorder->config.machine, &recorder->probe);
    if (recorder->window_closed)
        recorder->window_closed(recorder, cycle);
}
