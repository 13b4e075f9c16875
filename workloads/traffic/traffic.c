#include "workloads/traffic/traffic.h"

#include "hw/host.h"
#include "workloads/traffic/generator.h"

/* A comparison must wait for the RTL at every reset, so most of them come early. */
enum { EARLY_RESETS = 128, HUNTS_BETWEEN_EARLY_RESETS = 4, HUNTS_BETWEEN_RESETS = 8192 };
enum { MOST_STEPS_BETWEEN_HUNTS = 40 };

/* The traffic soon reaches most frames of a board up to this size. */
enum { SMALL_BOARD = 32 << 20 };

static void generate(traffic_t *traffic) {
    generator_choose_frames(traffic);
    hunts_list(traffic);
    for (uint32_t i = 0; i < KNOWN_PAGES; i++)
        traffic->known[i] = pick_new_page(traffic);
    for (uint64_t hunts = 1; !is_over(traffic); hunts++) {
        hunt_next(traffic);
        for (uint32_t left = below(traffic, MOST_STEPS_BETWEEN_HUNTS); left; left--)
            background_step(traffic);
        bool is_early = hunts <= EARLY_RESETS * HUNTS_BETWEEN_EARLY_RESETS;
        if (!traffic->options.skips_resets &&
            hunts % (is_early ? HUNTS_BETWEEN_EARLY_RESETS : HUNTS_BETWEEN_RESETS) == 0)
            hunt_missing_reset(traffic);
    }
}

traffic_report_t traffic_run(machine_t *machine, traffic_options_t options) {
    const machine_config_t *config = machine_config(machine);
    traffic_t traffic = {
        .machine = machine,
        .options = options,
        .random = {random_mix(options.seed)},
        .ram_bytes = config->ram_bytes,
        .expected = lazy_allocate(config->ram_bytes),
        .coherence = options.is_coherent ? coherence_create(machine) : NULL,
        .meter = {.machine = machine, .coverage = &traffic.report.coverage},
        .report.coverage.tlb_sets = config->tlb_sets,
    };
    if (traffic.expected && config->ram_bytes <= SMALL_BOARD)
        lazy_expect(traffic.expected, config->ram_bytes);
    machine_port(machine)->origin = ORIGIN_REPLAY;
    if (traffic.expected && (traffic.coherence || !options.is_coherent))
        generate(&traffic);
    else
        machine_halt(machine, HALT_HOST, "the host has no memory for checking random traffic");
    cpu_settle(machine_port(machine));
    coherence_destroy(traffic.coherence);
    lazy_free(traffic.expected, traffic.ram_bytes);
    return traffic.report;
}
