/* Times the Verilated model alone, and then in lock-step with the C model, on the same cycles.
 * "Alone" replays the inputs that a first run recorded, and looks at no output. */
#include <stdio.h>
#include <stdlib.h>

#include "mmu/kernel/process.h"
#include "mmu/traffic.h"
#include "rtl/lockstep.h"

enum { CYCLES = 10000000, ROUNDS = 3 };

typedef void workload_t(machine_t *machine);

static void random_traffic(machine_t *machine) {
    traffic_run(machine, 1, CYCLES, false);
}

/* The mix of a managed program: a word of stack or heap for about every other instruction. */
static void program_traffic(machine_t *machine) {
    enum { SPACE = 1 << 20 };
    process_t *process = process_create(machine);
    process_reserve(process, USER_BASE, SPACE, "data");
    process_commit(process, USER_BASE, SPACE, PROTECT_READ_WRITE);
    cpu_port_t *port = process_activate(process);
    for (uint32_t i = 0; i < CYCLES / 4; i++) {
        uint32_t value = i, offset = i % 4 ? i % 16 * 4 : i * 4 % SPACE;
        cpu_charge(port, (1 + i % 3 / 2) * TALLY_INSTRUCTION);
        cpu_access(port, i % 3 == 1 ? CPU_WRITE : CPU_READ, USER_BASE + offset, &value, 4);
    }
}

typedef struct {
    const rtl_model_t *model;
    GArray *inputs;
} tap_t;

static bool tapped_step(rtl_simulation_t *simulation, const rtl_inputs_t *in, rtl_outputs_t *out) {
    tap_t *tap = (tap_t *)simulation;
    g_array_append_vals(tap->inputs, in, 1);
    return tap->model->bridge->step(tap->model->simulation, in, out);
}

static rtl_model_t *open_model(const machine_config_t *config) {
    g_autoptr(GArray) sources = rtl_sources_gather(NULL, NULL);
    g_autofree char *cache = rtl_cache_folder();
    g_autoptr(GError) error = NULL;
    rtl_build_t build = {.sources = sources, .cache_folder = cache};
    rtl_model_t *model = rtl_model_open(config, RTL_BOARD_BY_SIZE, &build, &error);
    if (!model)
        g_error("%s", error->message);
    return model;
}

/* Returns microseconds. With `inputs`, also gathers there what the RTL was given. */
static gint64 time_lockstep(const machine_config_t *config, workload_t *workload, GArray *inputs) {
    g_autoptr(rtl_model_t) model = open_model(config);
    tap_t tap = {model, inputs};
    rtl_model_t tapped = *model;
    tapped.bridge = &(rtl_bridge_t){.step = tapped_step};
    tapped.simulation = (rtl_simulation_t *)&tap;

    message_t why;
    machine_t *machine = machine_create(config, &why);
    gint64 start = g_get_monotonic_time();
    lockstep_t *lockstep = lockstep_start(machine, inputs ? &tapped : model, MATCH_CYCLES, NULL);
    workload(machine);
    const rtl_verdict_t *verdict = lockstep_finish(lockstep);
    gint64 time = g_get_monotonic_time() - start;
    if (verdict->differs)
        g_error("the RTL differs in %s", verdict->signal);
    lockstep_destroy(lockstep);
    machine_destroy(machine);
    return time;
}

static gint64 time_alone(const machine_config_t *config, const GArray *inputs) {
    g_autoptr(rtl_model_t) model = open_model(config);
    rtl_outputs_t outputs;
    gint64 start = g_get_monotonic_time();
    for (guint i = 0; i < inputs->len; i++)
        model->bridge->step(model->simulation, &g_array_index(inputs, rtl_inputs_t, i), &outputs);
    return g_get_monotonic_time() - start;
}

static void measure(const char *name, workload_t *workload) {
    machine_config_t config = machine_default_config();
    config.ram_bytes = 16 << 20;
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(rtl_inputs_t));
    time_lockstep(&config, workload, inputs);
    double alone = 0, compared = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double rate = inputs->len / (double)time_alone(&config, inputs);
        alone = MAX(alone, rate);
        rate = inputs->len / (double)time_lockstep(&config, workload, NULL);
        compared = MAX(compared, rate);
    }
    printf("%-16s %9.1f %9.1f %7.2fx\n", name, alone, compared, compared / alone);
}

int main(void) {
    printf("%-16s %9s %9s %8s\n", "M cycles/s", "RTL alone", "compare", "ratio");
    measure("program-like", program_traffic);
    measure("random", random_traffic);
    return EXIT_SUCCESS;
}
