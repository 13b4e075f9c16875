/* Writes every word of the user space on the default board, and reads it back through swap. It
 * needs 2GB of disk. */
#include "mmu/random.h"
#include "tests/mmu/fixture.h"

TEST(all_of_the_user_space_fits_a_quarter_of_its_size) {
    machine_t *machine = build(machine_default_config());
    process_t *process = process_create(machine);
    assert_true(process_reserve(process, USER_BASE, USER_END - USER_BASE, "all"));
    assert_true(process_commit(process, USER_BASE, USER_END - USER_BASE, PROTECT_READ_WRITE));
    for (vaddr_t address = USER_BASE; address < USER_END; address += 4)
        store(process, address, random_mix(address));
    for (vaddr_t address = USER_BASE; address < USER_END; address += 4)
        if (load(process, address) != (uint32_t)random_mix(address))
            fail_msg("wrong word at 0x%08x", address);

    machine_stats_t stats = machine_stats(machine);
    assert_int_equal(stats.chips_touched, stats.chips_total);
    assert_true(stats.swap_ins - stats.table_swap_ins >= (USER_END - (512 << 20)) / PAGE_BYTES);
    assert_true(stats.table_swap_ins > 0);
    print_message("%ju cycles, %ju pages swapped out and %ju in\n", (uintmax_t)stats.cycles,
                  (uintmax_t)stats.swap_outs, (uintmax_t)stats.swap_ins);
    machine_destroy(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_of_the_user_space_fits_a_quarter_of_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
