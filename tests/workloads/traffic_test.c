/* What random traffic reaches, and what its coherent form promises. */
#include "mmu/random.h"
#include "tests/mmu/fixture.h"
#include "workloads/traffic/coherence.h"
#include "workloads/traffic/traffic.h"

static uint32_t goals_missed(machine_config_t config, traffic_options_t options,
                             goal_group_t group) {
    machine_t *machine = build(config);
    traffic_report_t report = traffic_run(machine, options);
    machine_destroy(machine);
    uint32_t missed = 0;
    for (uint32_t goal = 0; goal < MOST_GOALS; goal++)
        missed += goal_exists(&report.coverage, group, goal) &&
                  !goal_is_reached(&report.coverage, group, goal);
    return missed;
}

TEST(a_fifth_of_a_million_cycles_reach_every_goal) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        traffic_options_t options = {.seed = seed, .cycles = 200000, .is_coherent = seed % 2};
        for (goal_group_t group = 0; group < GOAL_GROUP_COUNT; group++)
            assert_int_equal(
                goals_missed(board_of(seed < 2 ? 64 << 10 : 512 << 20), options, group), 0);
    }
}

TEST(a_goal_that_a_short_run_cannot_reach_is_not_claimed) {
    traffic_options_t options = {.cycles = 2000};
    machine_config_t config = board_of(1 << 20);
    config.tlb_sets = 1;
    config.tlb_ways = 4096;
    assert_int_equal(goals_missed(config, options, GOALS_FULL_SETS), 1);
    assert_true(goals_missed(config, options, GOALS_RIGHTS) > 40);
}

static void keep(void *list, const operation_t *operation) {
    g_array_append_vals(list, operation, 1);
}

/* A digest of every result, and of the memory after them. */
static uint64_t replay(const GArray *list, uint32_t sets, uint32_t ways, bool is_coherent) {
    machine_config_t config = board_of(64 << 10);
    config.tlb_sets = sets;
    config.tlb_ways = ways;
    machine_t *machine = build(config);
    coherence_t *coherence = coherence_create(machine);
    uint64_t digest = 0;
    uint8_t data[PAGE_BYTES];
    for (guint i = 0; i < list->len; i++) {
        const operation_t *operation = &g_array_index(list, operation_t, i);
        for (operation_t flush;
             is_coherent && (flush = coherence_demand(coherence, operation)).kind;
             coherence_note(coherence, &flush))
            operation_perform(machine, &flush, data);
        probe_response_t response = operation_perform(machine, operation, data);
        coherence_note(coherence, operation);
        digest = random_mix(digest + response.paddr[0] + response.error_code + response.cr2);
    }
    for (uint32_t at = 0; at < config.ram_bytes; at++)
        digest = random_mix(digest + machine_cells(machine)[at]);
    coherence_destroy(coherence);
    machine_destroy(machine);
    return digest;
}

/* Shrinking leaves out operations at will, so the promise must hold for any part of the stream. */
TEST(only_coherent_traffic_is_blind_to_the_tlb) {
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(operation_t));
    machine_t *machine = build(board_of(64 << 10));
    traffic_run(machine, (traffic_options_t){1, 400000, .is_coherent = true, keep, list});
    machine_destroy(machine);
    assert_int_not_equal(replay(list, 1, 1, false), replay(list, 256, 16, false));
    random_t random = {7};
    for (int round = 0; round < 4; round++) {
        assert_int_equal(replay(list, 1, 1, true), replay(list, 256, 16, true));
        guint kept = 0;
        for (guint i = 0; i < list->len; i++)
            if (!random_one_in(&random, 4))
                g_array_index(list, operation_t, kept++) = g_array_index(list, operation_t, i);
        g_array_set_size(list, kept);
    }
}

static bool needs_flush_after(uint32_t flags, operation_t between) {
    const operation_t read = {OPERATION_ACCESS, .address = 0x1000, .size = 4};
    const operation_t steps[] = {
        {OPERATION_ENTRY, .value = 0x1007},
        {OPERATION_ENTRY, .address = 0x1004, .value = 0x2007 | flags},
        read,
        {OPERATION_ENTRY, .address = 0x1004, .value = 0x3007},
        between,
    };
    machine_t *machine = build(board_of(64 << 10));
    coherence_t *coherence = coherence_create(machine);
    uint8_t data[PAGE_BYTES];
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        assert_int_equal(coherence_demand(coherence, &steps[i]).kind, OPERATION_NONE);
        operation_perform(machine, &steps[i], data);
        coherence_note(coherence, &steps[i]);
    }
    bool needs_flush = coherence_demand(coherence, &read).kind == OPERATION_INVLPG;
    coherence_destroy(coherence);
    machine_destroy(machine);
    return needs_flush;
}

TEST(coherence_asks_for_no_more_than_a_kernel_must_do) {
    assert_true(needs_flush_after(0, (operation_t){OPERATION_INVLPG, .address = 0x2000}));
    assert_false(needs_flush_after(0, (operation_t){OPERATION_INVLPG, .address = 0x1fff}));
    assert_false(needs_flush_after(0, (operation_t){.kind = OPERATION_CR3}));
    assert_true(needs_flush_after(ENTRY_GLOBAL, (operation_t){.kind = OPERATION_CR3}));
    assert_false(needs_flush_after(ENTRY_GLOBAL, (operation_t){.kind = OPERATION_RESET}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fifth_of_a_million_cycles_reach_every_goal),
        cmocka_unit_test(a_goal_that_a_short_run_cannot_reach_is_not_claimed),
        cmocka_unit_test(only_coherent_traffic_is_blind_to_the_tlb),
        cmocka_unit_test(coherence_asks_for_no_more_than_a_kernel_must_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
