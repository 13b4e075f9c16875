/* The fast engine, the pin engine and a watched machine agree on every result and count. */
#include <stdlib.h>

#include "mmu/random.h"
#include "tests/mmu/fixture.h"
#include "workloads/traffic/traffic.h"

/* Checks the order that hw/probe.h promises, and adds up what it is shown. */
typedef struct {
    uint64_t next_cycle, next_pins, transfers, pages;
    bool in_request, strobed;
} auditor_t;

static void audit_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    auditor_t *auditor = context;
    assert_int_equal(cycle, auditor->next_pins);
    assert_false(pins->rd && pins->wr);
    assert_true(count > 0);
    auditor->next_pins = auditor->next_cycle = cycle + count;
}

static void audit_transfer(void *context, const probe_transfer_t *transfer) {
    auditor_t *auditor = context;
    assert_true(auditor->in_request);
    assert_int_equal(transfer->cycle, auditor->next_cycle);
    auditor->transfers++;
}

static void audit_idle(void *context, uint64_t cycle, uint64_t count, bool asleep) {
    auditor_t *auditor = context;
    assert_false(auditor->in_request || (auditor->strobed && (asleep || count != 1)));
    assert_int_equal(cycle, auditor->next_cycle);
    auditor->strobed = false;
}

static void audit_request(void *context, const probe_request_t *request) {
    auditor_t *auditor = context;
    assert_false(auditor->in_request || (auditor->strobed && !request->physical));
    assert_int_equal(request->cycle, auditor->next_cycle);
    auditor->in_request = true;
    auditor->strobed = false;
}

static void audit_response(void *context, const probe_response_t *response) {
    auditor_t *auditor = context;
    assert_true(auditor->in_request);
    assert_int_equal(response->cycle, auditor->next_cycle);
    auditor->in_request = false;
}

static void audit_control(void *context, uint64_t cycle, control_t control, uint32_t value) {
    auditor_t *auditor = context;
    (void)value;
    assert_false(auditor->in_request || auditor->strobed);
    assert_int_equal(cycle, auditor->next_cycle);
    auditor->strobed = control != CONTROL_WP;
}

static void audit_page(void *context, const probe_page_t *page) {
    auditor_t *auditor = context;
    assert_true(page->translated || page->fault);
    auditor->pages++;
}

typedef struct {
    machine_t *machine;
    engine_t engine;
} switcher_t;

/* The gaps are long enough for the direct tables to open between switches. */
static void switch_engine(void *context, uint64_t cycle) {
    switcher_t *switcher = context;
    switcher->engine = switcher->engine == ENGINE_FAST ? ENGINE_PIN : ENGINE_FAST;
    machine_set_engine(switcher->machine, switcher->engine);
    assert_true(machine_schedule(switcher->machine, cycle + 1 + random_mix(cycle) % 90000,
                                 switch_engine, switcher));
}

/* Returns a digest of all that the workload saw. */
typedef uint64_t workload_t(machine_t *machine, uint64_t seed);

static void assert_engines_agree(machine_config_t config, workload_t *workload, uint64_t seed) {
    machine_t *fast = build(config);
    uint64_t digest = workload(fast, seed);

    machine_t *others[] = {build(config), build(config), build(config)};
    machine_set_engine(others[0], ENGINE_PIN);
    switcher_t switcher = {others[1], ENGINE_FAST};
    switch_engine(&switcher, seed);
    auditor_t auditor = {0};
    probe_t probe = {&auditor,       audit_pins,    audit_transfer, audit_idle, audit_request,
                     audit_response, audit_control, audit_page,     NULL};
    assert_true(machine_attach(others[2], &probe));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        assert_int_equal(workload(others[i], seed), digest);
        assert_same_machines(fast, others[i]);
        machine_destroy(others[i]);
    }
    machine_stats_t stats = machine_stats(fast);
    assert_int_equal(auditor.next_cycle, stats.cycles);
    assert_int_equal(auditor.transfers, stats.bus_reads + stats.bus_writes);
    assert_int_equal(auditor.pages, stats.tlb_hits + stats.tlb_misses);
    machine_destroy(fast);
}

enum { USED_PAGES = 256 };

static void note_page(void *pages, const operation_t *operation) {
    if (operation_translates(operation))
        ((vaddr_t *)pages)[random_mix(page_base(operation->address)) % USED_PAGES] =
            page_base(operation->address);
}

/* cpu_access() has short cuts of its own. This tries them on whatever tables the traffic left. */
static uint64_t access_through_port(machine_t *machine, uint64_t seed, const vaddr_t *pages) {
    random_t random = {seed};
    uint64_t digest = 0;
    for (int i = 0; i < 10000; i++) {
        uint64_t data = random_next(&random);
        vaddr_t address = pages[data % USED_PAGES] + random_below(&random, PAGE_BYTES);
        cpu_status_t status =
            cpu_access(machine_port(machine), data >> 63, address, &data, 1 + (data >> 60 & 7));
        digest = random_mix(digest + data + status);
    }
    return digest + cpu_settle(machine_port(machine));
}

static uint64_t run_traffic(machine_t *machine, uint64_t seed) {
    vaddr_t pages[USED_PAGES] = {0};
    traffic_report_t report =
        traffic_run(machine, (traffic_options_t){seed, 600000, .on_operation = note_page, pages});
    report.digest += access_through_port(machine, seed, pages);
    if (machine_config(machine)->fault_count > 0)
        return report.digest + report.wrong_reads;
    assert_int_equal(report.wrong_reads, 0);
    for (traffic_kind_t kind = 0; kind < TRAFFIC_KIND_COUNT; kind++)
        if (report.coverage.counts[kind] == 0)
            fail_msg("no %s", traffic_label(kind));
    return report.digest;
}

TEST(random_traffic_agrees_on_every_shape_of_machine) {
    static const struct {
        uint64_t ram_bytes, clock_hz;
        uint32_t sets, ways;
    } shapes[] = {
        {16 << 20, 25000000, 16, 4}, {64 << 10, 100000000, 1, 3}, {2ULL << 30, 33000000, 8, 1}};
    uint64_t seed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        for (uint32_t lanes = 1; lanes <= 4; lanes *= 2)
            for (tlb_policy_t policy = TLB_FIFO; policy <= TLB_LRU; policy++) {
                machine_config_t config = board_of(shapes[i].ram_bytes);
                config.clock_hz = shapes[i].clock_hz;
                config.tlb_sets = shapes[i].sets;
                config.tlb_ways = shapes[i].ways;
                config.tlb_policy = policy;
                config.lanes = lanes;
                assert_engines_agree(config, run_traffic, seed++);
            }
}

TEST(broken_chips_give_the_same_results_in_both_engines) {
    for (pin_t pin = PIN_A0; pin < PIN_COUNT; pin += pin < PIN_RD ? 6 : 1)
        for (int level = 0; level <= 1; level++) {
            fault_t faults[] = {
                {.kind = FAULT_STUCK, .chip = 1, .pin = pin, .level = level},
                {.kind = FAULT_POWER, .chip = 62, .cycle = 200001 + pin},
                {.kind = FAULT_FLIP, .paddr = 0xf003, .bit = 6, .cycle = 300000},
            };
            machine_config_t config = board_of(64 << 10);
            config.lanes = 1 << pin % 3;
            config.faults = faults;
            config.fault_count = G_N_ELEMENTS(faults);
            assert_engines_agree(config, run_traffic, pin);
        }
}

/* ---- Processes at random, against a plain array of what each should hold ---- */

enum { SPACES = 3, AREAS = 8, AREA_PAGES = 4, AREA_BYTES = AREA_PAGES * PAGE_BYTES };

typedef struct {
    process_t *process;
    uint8_t bytes[AREAS][AREA_BYTES];
    protection_t protection[AREAS][AREA_PAGES];
} model_t;

/* Each area straddles two page tables. */
static vaddr_t area_address(uint32_t area) {
    return (2 * area + 1) * LARGE_BYTES - AREA_BYTES / 2;
}

static void start_model(model_t *model, machine_t *machine) {
    *model = (model_t){.process = process_create(machine)};
    for (uint32_t area = 0; area < AREAS; area++) {
        vaddr_t address = area_address(area);
        assert_true(process_reserve(model->process, address, AREA_BYTES, "area"));
        assert_true(process_commit(model->process, address, AREA_BYTES, PROTECT_READ_WRITE));
        for (uint32_t page = 0; page < AREA_PAGES; page++)
            model->protection[area][page] = PROTECT_READ_WRITE;
    }
}

static cpu_status_t expected_status(protection_t protection, bool write) {
    if (protection >= (write ? PROTECT_READ_WRITE : PROTECT_READ))
        return CPU_OK;
    return protection == PROTECT_GUARD ? CPU_GUARD : CPU_VIOLATION;
}

static void access_at_random(model_t *model, uint32_t area, random_t *random) {
    uint8_t data[PAGE_BYTES];
    uint32_t size = random_one_in(random, 20) ? 1 + random_below(random, PAGE_BYTES)
                                              : 1U << random_below(random, 4);
    uint32_t offset = random_below(random, AREA_BYTES - size + 1);
    offset &= random_one_in(random, 2) ? ~0U : ~0xff3U;
    bool write = random_one_in(random, 2);
    random_fill(random, data, size);

    const protection_t *protection = model->protection[area];
    cpu_status_t expected = expected_status(protection[offset / PAGE_BYTES], write);
    if (expected == CPU_OK)
        expected = expected_status(protection[(offset + size - 1) / PAGE_BYTES], write);
    cpu_port_t *port = process_activate(model->process);
    cpu_charge(port, TALLY_INSTRUCTION);
    assert_int_equal(
        cpu_move(port, write ? CPU_WRITE : CPU_READ, area_address(area) + offset, data, size),
        expected);
    if (expected == CPU_OK && write)
        memcpy(&model->bytes[area][offset], data, size);
    else if (expected == CPU_OK)
        assert_memory_equal(data, &model->bytes[area][offset], size);
    process_foresee(model->process, area_address(area) + offset, random_below(random, 1000));
}

static void reshape_at_random(model_t *model, uint32_t area, random_t *random) {
    static const uint8_t image[] = "the same few bytes of every image";
    uint32_t page = random_below(random, AREA_PAGES);
    vaddr_t address = area_address(area) + page * PAGE_BYTES;
    uint8_t *bytes = &model->bytes[area][page * PAGE_BYTES];
    protection_t protection =
        random_one_in(random, 3) ? random_below(random, 3) : PROTECT_READ_WRITE;
    if (random_one_in(random, 2)) {
        assert_true(process_decommit(model->process, address, PAGE_BYTES));
        memset(bytes, 0, PAGE_BYTES);
    }
    if (random_one_in(random, 4)) {
        assert_true(process_map_image(model->process, address, image, sizeof image));
        memset(bytes, 0, PAGE_BYTES);
        memcpy(bytes, image, sizeof image);
    }
    assert_true(process_commit(model->process, address, PAGE_BYTES, protection));
    model->protection[area][page] = protection;
}

static void assert_peeks_match(const model_t *model) {
    uint8_t peeked[AREA_BYTES];
    for (uint32_t area = 0; area < AREAS; area++) {
        assert_true(process_peek(model->process, area_address(area), peeked, AREA_BYTES));
        assert_memory_equal(peeked, model->bytes[area], AREA_BYTES);
    }
}

static uint64_t run_processes(machine_t *machine, uint64_t seed) {
    random_t random = {seed};
    model_t *models = calloc(SPACES, sizeof *models);
    for (uint32_t i = 0; i < SPACES; i++)
        start_model(&models[i], machine);
    for (uint32_t turn = 0; turn < 200; turn++) {
        model_t *model = &models[random_below(&random, SPACES)];
        uint32_t area = random_below(&random, AREAS);
        if (random_one_in(&random, 50)) {
            assert_peeks_match(model);
            process_destroy(model->process);
            start_model(model, machine);
        }
        reshape_at_random(model, random_below(&random, AREAS), &random);
        for (uint32_t i = 0; i < 12; i++)
            access_at_random(model, area, &random);
    }
    for (uint32_t i = 0; i < SPACES; i++)
        assert_peeks_match(&models[i]);
    free(models);
    machine_stats_t stats = machine_stats(machine);
    assert_true(stats.swap_ins > 0);
    assert_true(stats.table_swap_ins > 0 || machine_config(machine)->frames > 0);
    return cpu_settle(machine_port(machine));
}

TEST(swapping_processes_keep_their_bytes_under_every_policy) {
    for (replace_t replace = REPLACE_CLOCK; replace <= REPLACE_OPT; replace++) {
        machine_config_t config = board_of(64 << 10);
        config.replace = replace;
        config.tlb_policy = replace % 2 ? TLB_LRU : TLB_FIFO;
        config.lanes = replace == REPLACE_FIFO ? 2 : 4;
        assert_engines_agree(config, run_processes, replace);
        config.ram_bytes = 1 << 20;
        config.tlb_sets = 1;
        config.tlb_ways = 2;
        config.frames = replace == REPLACE_CLOCK ? 1 : 5;
        assert_engines_agree(config, run_processes, replace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_traffic_agrees_on_every_shape_of_machine),
        cmocka_unit_test(broken_chips_give_the_same_results_in_both_engines),
        cmocka_unit_test(swapping_processes_keep_their_bytes_under_every_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
