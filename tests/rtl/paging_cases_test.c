/* The cases on which tests/mmu/qemu_test.c holds the C model to QEMU, now in lock-step with the
 * RTL. Each case reads its entries back, so their A and D bits are compared as well as its fault.
 */
#include "rtl/lockstep.h"
#include "tests/mmu/paging_cases.h"
#include "tests/support/test.h"

TEST(every_combination_of_bits_agrees_with_the_rtl) {
    machine_config_t config = machine_default_config();
    config.ram_bytes = CASE_BOARD_BYTES;
    message_t refusal;
    machine_t *machine = machine_create(&config, &refusal);
    g_autoptr(GError) error = NULL;
    g_autoptr(rtl_design_t) design = rtl_design_gather(&(rtl_request_t){0}, &error);
    g_autofree char *cache = rtl_cache_folder();
    rtl_build_t build = {.design = design, .cache_folder = cache};
    g_autoptr(rtl_model_t) model = rtl_model_open(&config, RTL_BOARD_DENSE, &build, &error);
    lockstep_t *lockstep =
        model && rtl_model_power_on(model, 0, false, &error)
            ? lockstep_start(machine, model, (checker_options_t){.match = MATCH_CYCLES}, &error)
            : NULL;
    if (!lockstep)
        fail_msg("%s", error->message);

    for (uint32_t number = 0; number < CASE_COUNT; number++)
        run_paging_case(machine, paging_case(number));
    const rtl_verdict_t *verdict = lockstep_finish(lockstep);
    if (verdict->differs)
        fail_msg("cycle %ju, %s: the model has %s, and the RTL %s", (uintmax_t)verdict->cycle,
                 verdict->signal, verdict->model, verdict->rtl);
    machine_stats_t stats = machine_stats(machine);
    assert_int_equal(stats.tlb_misses, CASE_COUNT);
    assert_int_equal(verdict->cycles, stats.cycles);
    print_message("%d cases agree, in %ju cycles\n", CASE_COUNT, (uintmax_t)verdict->cycles);
    lockstep_destroy(lockstep);
    machine_destroy(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_of_bits_agrees_with_the_rtl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
