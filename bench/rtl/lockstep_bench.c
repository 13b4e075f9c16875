/* Times the Verilated model alone, then in lock-step with the C model, then the pin engine, all on
 * the same cycles. "Alone" replays the inputs that a first run recorded, and looks at no output.
 *
 * For the timing of VCD, `lockstep_bench TRAFFIC FILE` only saves the RTL's inputs, and
 * `lockstep_bench TRAFFIC` only traces the C model to /dev/null and prints its cycles. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "mmu/kernel/process.h"
#include "rtl/lockstep.h"
#include "waveforms/recorder.h"
#include "workloads/traffic/traffic.h"

enum { CYCLES = 10000000, FEW_CYCLES = 1000000, ROUNDS = 3 };

typedef void workload_t(machine_t *machine, uint32_t cycles);

/* The checker undoes what a reset interrupts, and a replay of the inputs alone would not. */
static void random_traffic(machine_t *machine, uint32_t cycles) {
    traffic_run(machine, (traffic_options_t){.seed = 1, .cycles = cycles, .skips_resets = true});
}

/* The mix of a managed program: a word of stack or heap for about every other instruction. */
static void program_traffic(machine_t *machine, uint32_t cycles) {
    uint32_t space = MIN(1 << 20, machine_config(machine)->ram_bytes / 2);
    process_t *process = process_create(machine);
    process_reserve(process, USER_BASE, space, "data");
    process_commit(process, USER_BASE, space, PROTECT_READ_WRITE);
    cpu_port_t *port = process_activate(process);
    for (uint32_t i = 0; i < cycles / 4; i++) {
        uint32_t value = i, offset = i % 4 ? i % 16 * 4 : i * 4 & (space - 1);
        cpu_charge(port, (1 + i % 3 / 2) * TALLY_INSTRUCTION);
        cpu_access(port, i % 3 == 1 ? CPU_WRITE : CPU_READ, USER_BASE + offset, &value, 4);
    }
}

typedef struct {
    const char *name;
    workload_t *workload;
    uint32_t cycles;
    machine_config_t config;
} job_t;

typedef struct {
    const rtl_model_t *model;
    GArray *inputs;
} tap_t;

static bool tapped_step(rtl_simulation_t *simulation, const rtl_inputs_t *in, rtl_outputs_t *out) {
    tap_t *tap = (tap_t *)simulation;
    g_array_append_vals(tap->inputs, in, 1);
    return tap->model->bridge->step(tap->model->simulation, in, out);
}

static bool tapped_finish(rtl_simulation_t *simulation) {
    const rtl_model_t *model = ((tap_t *)simulation)->model;
    return model->bridge->finish(model->simulation);
}

static rtl_model_t *open_model(const machine_config_t *config) {
    g_autoptr(GError) error = NULL;
    g_autoptr(rtl_design_t) design = rtl_design_gather(&(rtl_request_t){0}, &error);
    g_autofree char *cache = rtl_cache_folder();
    rtl_build_t build = {.design = design, .cache_folder = cache};
    rtl_model_t *model = rtl_model_open(config, RTL_BOARD_BY_SIZE, &build, &error);
    if (!model || !rtl_model_power_on(model, 0, false, &error))
        g_error("%s", error->message);
    return model;
}

/* Returns microseconds. With `inputs`, also gathers there what the RTL was given. */
static gint64 time_lockstep(const job_t *job, GArray *inputs) {
    const machine_config_t *config = &job->config;
    g_autoptr(rtl_model_t) model = open_model(config);
    tap_t tap = {model, inputs};
    rtl_model_t tapped = *model;
    tapped.bridge = &(rtl_bridge_t){.step = tapped_step, .finish = tapped_finish};
    tapped.simulation = (rtl_simulation_t *)&tap;

    message_t why;
    machine_t *machine = machine_create(config, &why);
    gint64 start = g_get_monotonic_time();
    lockstep_t *lockstep = lockstep_start(machine, inputs ? &tapped : model,
                                          (checker_options_t){.match = MATCH_CYCLES}, NULL);
    job->workload(machine, job->cycles);
    const rtl_verdict_t *verdict = lockstep_finish(lockstep);
    gint64 time = g_get_monotonic_time() - start;
    if (verdict->differs)
        g_error("the RTL differs in %s", verdict->signal);
    lockstep_destroy(lockstep);
    machine_destroy(machine);
    return time;
}

/* What runs on one core is timed in processor time, which other work disturbs less. */
static gint64 cpu_microseconds(void) {
    return (gint64)clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC;
}

static gint64 time_alone(const machine_config_t *config, const GArray *inputs) {
    g_autoptr(rtl_model_t) model = open_model(config);
    rtl_outputs_t outputs;
    gint64 start = cpu_microseconds();
    for (guint i = 0; i < inputs->len; i++)
        model->bridge->step(model->simulation, &g_array_index(inputs, rtl_inputs_t, i), &outputs);
    return cpu_microseconds() - start;
}

/* Returns millions of cycles a second. */
static double rate_of_pin_engine(const job_t *job) {
    machine_config_t config = job->config;
    config.engine = ENGINE_PIN;
    message_t why;
    machine_t *machine = machine_create(&config, &why);
    gint64 start = cpu_microseconds();
    job->workload(machine, job->cycles);
    double rate = (double)machine_stats(machine).cycles / (double)(cpu_microseconds() - start);
    machine_destroy(machine);
    return rate;
}

static GArray *record_inputs(const job_t *job) {
    GArray *inputs = g_array_new(false, false, sizeof(rtl_inputs_t));
    time_lockstep(job, inputs);
    return inputs;
}

static void measure(job_t job) {
    g_autoptr(GArray) inputs = record_inputs(&job);
    double alone = 0, compared = 0, pin = 0;
    for (int round = 0; round < ROUNDS; round++) {
        alone = fmax(alone, inputs->len / (double)time_alone(&job.config, inputs));
        compared = fmax(compared, inputs->len / (double)time_lockstep(&job, NULL));
        pin = fmax(pin, rate_of_pin_engine(&job));
    }
    printf("%-24s %9.1f %9.1f %7.2fx %10.1f %7.1fx\n", job.name, alone, compared, compared / alone,
           pin, pin / alone);
}

static bool save_inputs(const job_t *job, const char *path) {
    g_autoptr(GArray) inputs = record_inputs(job);
    return g_file_set_contents(path, inputs->data, (gssize)(inputs->len * sizeof(rtl_inputs_t)),
                               NULL);
}

static site_t no_site(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint32_t site) {
    return (site_t){0};
}

static bool trace(const job_t *job) {
    message_t why;
    machine_t *machine = machine_create(&job->config, &why);
    g_autoptr(sink_t) sink = sink_open("/dev/null", NULL);
    recorder_t *recorder = waveform_recorder(&(recorder_config_t){
        .machine = machine, .sink = sink, .sites.describe = no_site, .chip = WHOLE_BUS});
    recorder_open_window(recorder, 0);
    job->workload(machine, job->cycles);
    uint64_t cycles = cpu_settle(machine_port(machine));
    recorder_close_window(recorder, cycles);
    recorder_finish(recorder);
    machine_destroy(machine);
    printf("%" G_GUINT64_FORMAT "\n", cycles);
    return sink_commit(sink, NULL);
}

int main(int argc, char **argv) {
    machine_config_t dense = machine_default_config(), chips = dense;
    dense.ram_bytes = 16 << 20;
    chips.ram_bytes = 256 << 10;
    job_t program = {"program", program_traffic, CYCLES, dense};
    job_t random = {"random", random_traffic, CYCLES, dense};
    if (argc > 1) {
        const job_t *job = strcmp(argv[1], random.name) ? &program : &random;
        return (argc > 2 ? save_inputs(job, argv[2]) : trace(job)) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    printf("%-24s %9s %9s %8s %10s %8s\n", "M cycles/s", "RTL alone", "compare", "ratio",
           "pin engine", "ratio");
    measure(program);
    measure(random);
    measure((job_t){"program, 256 chips", program_traffic, FEW_CYCLES, chips});
    return EXIT_SUCCESS;
}
