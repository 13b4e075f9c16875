/* cli/trace.c: `tenpin trace`: picks the recorder, and opens and closes its window. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/watch.h"
#include "io/file.h"
#include "io/signals.h"
#include "waveforms/recorder.h"
#include "workloads/session.h"

/* The window is open while the run is both between --from and --to and inside --method. */
typedef struct {
    machine_t *machine;
    recorder_t *recorder;
    watch_t *watch;
    bool in_range, in_method;
    bool is_open, has_opened, has_entered_method;
} window_t;

static void update(window_t *window, uint64_t cycle) {
    bool should_open = window->in_range && window->in_method;
    if (should_open == window->is_open)
        return;
    window->is_open = should_open;
    window->has_opened = true;
    if (should_open)
        recorder_open_window(window->recorder, cycle);
    else
        recorder_close_window(window->recorder, cycle);
}

static void on_from(void *context, uint64_t cycle) {
    window_t *window = context;
    window->in_range = true;
    update(window, cycle);
}

static void on_to(void *context, uint64_t cycle) {
    window_t *window = context;
    window->in_range = false;
    update(window, cycle);
}

static void on_method(void *context, bool inside) {
    window_t *window = context;
    window->in_method = inside;
    window->has_entered_method = true;
    update(window, machine_stats(window->machine).cycles);
}

static void on_pins(void *context, picoseconds_t time, wires_t pins, uint32_t site) {
    recorder_t *recorder = ((window_t *)context)->recorder;
    recorder->lone_chip(recorder, time, pins, site);
}

/* A program's variables have names only while it is followed. */
static void on_step(void *context, const program_step_t *step) {
    ((window_t *)context)->watch->runtime = step->runtime;
    narrow_steps(step->runtime, (step_filter_t){.skipped_kinds = UINT_MAX});
}

static site_t describe_site(void *session, uint32_t site) {
    return session_describe_site(session, site);
}

static bool choose_output(const options_t *options, uint32_t *kind, GError **error) {
    const char *path = options->output;
    if (!path)
        return FAIL(error, "say where the trace goes: -o FILE.vcd, .fst, .csv, or - for a listing");
    *kind = options->output_kind;
    if (has_extension(path, ".fst") && *kind != NO_CHOICE && *kind != OUTPUT_VCD)
        return FAIL(error, "only a waveform can be written to %s", path);
    if (*kind != NO_CHOICE)
        return true;
    if (has_extension(path, ".vcd") || has_extension(path, ".fst"))
        *kind = OUTPUT_VCD;
    else if (has_extension(path, ".csv"))
        *kind = OUTPUT_CSV;
    else if (has_extension(path, ".txt") || strcmp(path, "-") == 0 || is_stream(path))
        *kind = OUTPUT_LISTING;
    return *kind != NO_CHOICE ||
           FAIL(error,
                "cannot tell the format of %s: end it in .vcd, .fst, .csv or .txt, or give --as",
                path);
}

static bool check_options(const options_t *options, uint32_t kind, GError **error) {
    uint64_t chips = options->run.machine.ram_bytes / CHIP_BYTES;
    if (options->chip != NO_NUMBER && options->chip >= chips)
        return FAIL(error, "--chip %" PRIu64 ": the board's chips are 0 to %" PRIu64, options->chip,
                    chips - 1);
    if (options->level == LEVEL_PAGES && (kind == OUTPUT_VCD || options->chip != NO_NUMBER))
        return FAIL(error,
                    "--level pages is a table of accesses: it has no waveform and no --chip");
    if (options->watch && kind == OUTPUT_VCD)
        return FAIL(error, "--watch picks rows of a listing or a CSV; a waveform has no gaps");
    return true;
}

static recorder_t *create_recorder(const options_t *options, uint32_t kind, session_t *session,
                                   sink_t *sink, watch_t *watch) {
    recorder_config_t config = {
        .machine = session_machine(session),
        .sink = sink,
        .sites = {describe_site, session},
        .chip = options->chip == NO_NUMBER ? WHOLE_BUS : (uint32_t)options->chip,
        .csv = kind == OUTPUT_CSV,
        .wants = options->watch ? watch_wants : NULL,
        .wants_context = watch,
    };
    if (options->run.kind == WORKLOAD_PIN_SCRIPT)
        return kind == OUTPUT_VCD ? lone_chip_waveform(&config) : lone_chip_table(&config);
    if (kind == OUTPUT_VCD)
        return waveform_recorder(&config);
    return options->level == LEVEL_PAGES ? page_recorder(&config) : transfer_recorder(&config);
}

static ending_t record(const options_t *options, session_t *session, recorder_t *recorder,
                       watch_t *watch) {
    machine_t *machine = session_machine(session);
    window_t window = {.machine = machine,
                       .recorder = recorder,
                       .watch = watch,
                       .in_method = !options->run.method};
    if (options->from > 0)
        machine_schedule(machine, options->from, on_from, &window);
    else
        on_from(&window, 0);
    if (options->to != NO_NUMBER)
        machine_schedule(machine, options->to, on_to, &window);

    ending_t ending =
        session_run(session, &(workload_watch_t){.context = &window,
                                                 .on_method = on_method,
                                                 .on_pins = on_pins,
                                                 .on_step = watch->path ? on_step : NULL});
    uint64_t cycles = machine_stats(machine).cycles;
    on_to(&window, cycles);
    bool saw_chip = recorder->saw_chip;
    recorder_finish(recorder);

    if (options->run.method && !window.has_entered_method && !ending.cut_short)
        say("the trace is empty: no method called '%s' ran", options->run.method);
    else if (!window.has_opened && !ending.cut_short)
        say("the trace is empty: its window never opened in the run's %" PRIu64 " cycles", cycles);
    else if (options->watch && !watch->has_matched && !ending.cut_short)
        say("the trace is empty: nothing read or wrote '%s'", options->watch);
    else if (options->chip != NO_NUMBER && !saw_chip && !ending.cut_short)
        say("no transfer in the trace selects chip %" PRIu64
            "; a listing without --chip shows which chips are in use",
            options->chip);
    return ending;
}

int command_trace(const options_t *options) {
    g_autoptr(GError) error = NULL;
    uint32_t kind = 0;
    g_auto(watch_t) watch = {0};
    if (!choose_output(options, &kind, &error) || !check_options(options, kind, &error) ||
        (options->watch && !watch_parse(&watch, options, &error)))
        return cannot(error);
    g_autoptr(session_t) session = session_open(&options->run, &error);
    g_autoptr(sink_t) sink = session ? sink_open(options->output, &error) : NULL;
    if (!sink)
        return cannot(error);

    ending_t ending =
        record(options, session, create_recorder(options, kind, session, sink, &watch), &watch);
    /* A job that could not be done leaves no file, and spares the one that was there. */
    bool has_failed = is_failure(ending);
    if (has_failed && !sink->partial_path)
        sink_flush(sink);
    if (!has_failed && !sink_commit(sink, &error))
        ending.status = sink->error_number == EPIPE && !sink->converter
                            ? STATUS_SIGNAL + (stop_signal() ?: SIGPIPE)
                            : cannot(error);
    return session_report(session, ending.status, NULL);
}
