#include <inttypes.h>

#include "tests/rtl/designs.h"

TEST(a_billion_random_cycles_agree) {
    print_message("# %" PRId64 " cycles compared\n", assert_random_traffic_agrees(1000000000, 100));
}

TEST(the_extremes_of_board_and_tlb_agree) {
    assert_all_agree("--random 5M --ram 2G");
    assert_all_agree("--random 5M --ram 2G --lanes 1");
    assert_all_agree("--random 1M --ram 256K --lanes 1");
    assert_all_agree("--random 1M --ram 68K --lanes 2");
    assert_all_agree("--random 5M --ram 260K --tlb 1x1 --tlb-policy lru");
    g_auto(outcome_t) dense = tenpin_with("compare --random 5M --ram 64K --board dense", NULL);
    assert_status(dense, 0);
    assert_all_agree("--random 5M --ram 16M --tlb 1x64 --tlb-policy lru");
    assert_all_agree("--random 1M --ram 16M --tlb 4096x1");
    assert_all_agree("--random 100K --ram 16M --tlb 1x4096 --tlb-policy lru");
    assert_all_agree("--random 20M --ram 16M --phases 255,255,255,255");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_billion_random_cycles_agree),
        cmocka_unit_test(the_extremes_of_board_and_tlb_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
