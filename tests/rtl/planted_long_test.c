/* Bugs that are planted in the designs of independent/, which random traffic must find and shrink.
 */
#include "tests/rtl/planting.h"
#include "tests/support/test.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define MATRIX "tests/rtl/independent/matrix_tlb.v"
#define CONTROLLER "tests/rtl/independent/one_hot_controller.sv"

static const subject_t fifo_tlb = {MATRIX, "--ram 512M", AT_CYCLES};
static const subject_t lru_tlb = {MATRIX, "--tlb-policy lru", AT_CYCLES};
static const subject_t cam_tlb = {"tests/rtl/independent/cam_tlb.sv", "--ram 512M", AT_RESULTS};
static const subject_t wide_controller = {CONTROLLER, "--lanes 4", AT_TRANSFERS};
/* A cycle is 10 ns, so each rule of the chip can be broken alone. The phases are 3, 4, 3 and 1. */
static const subject_t fast_controller = {CONTROLLER, "--lanes 2 --clock 100MHz", AT_TRANSFERS};

enum { PAGE = 0xfffff, SET = 0xf, ABOVE_SET = PAGE & ~SET, RIGHTS = 7 };

#define ONLY_MISSES AT_TRANSFERS, "it only causes misses, and a TLB may forget"
#define ONLY_WALKS AT_TRANSFERS, "an access that an entry forbids is walked, which finds the truth"
#define ONLY_ORDER AT_TRANSFERS, "it only changes which entry is replaced"

/* The low bits of this TLB's tags repeat the set. The next test has them where they matter. */
TEST(tag_bits_of_a_set_associative_tlb) {
    static const bug_t bugs[] = {
        {"ignored on the first port", "first_difference = ", "@ & ~mask", ABOVE_SET},
        {"ignored on the second port", "second_difference = ", "@ & ~mask", ABOVE_SET},
        {"0 on the first port", "first_page = ", "@ & ~mask", PAGE},
        {"1 on the first port", "first_page = ", "@ | mask", PAGE},
        {"0 on the second port", "second_page = ", "@ & ~mask", PAGE},
        {"1 on the second port", "second_page = ", "@ | mask", PAGE},
        {"stored as 0", "tags[walked_set] <= ", "@ & ~mask", ABOVE_SET},
        {"stored as 1", "tags[walked_set] <= ", "@ | mask", ABOVE_SET},
        {"ignored by a fill", "walked_difference = ", "@ & ~mask", ABOVE_SET, ONLY_MISSES},
        {"ignored by INVLPG", "same_page = ", "((tags[n] ^ invlpg_page_i) & ~mask) == 0", PAGE,
         ONLY_MISSES},
    };
    ASSERT_BUGS_CAUGHT(fifo_tlb, bugs);
}

TEST(tag_bits_of_a_cam) {
    static const bug_t bugs[] = {
        {"ignored on the first port", "first_difference = ", "@ & ~mask", PAGE},
        {"ignored on the second port", "second_difference = ", "@ & ~mask", PAGE},
        {"stored as 0", "tag <= ", "@ & ~mask", PAGE},
        {"stored as 1", "tag <= ", "@ | mask", PAGE},
    };
    ASSERT_BUGS_CAUGHT(cam_tlb, bugs);
}

TEST(frame_and_rights_bits) {
    static const bug_t bugs[] = {
        {"frame 0 on the first port", "first_frame_o = ", "@ & ~mask", PAGE},
        {"frame 1 on the first port", "first_frame_o = ", "@ | mask", PAGE},
        {"frame 0 on the second port", "second_frame_o = ", "@ & ~mask", PAGE},
        {"frame 1 on the second port", "second_frame_o = ", "@ | mask", PAGE},
        {"rights 0 on the first port", "first_rights_o = ", "@ & ~mask", RIGHTS, ONLY_WALKS},
        {"rights 1 on the first port", "first_rights_o = ", "@ | mask", RIGHTS},
        {"rights 0 on the second port", "second_rights_o = ", "@ & ~mask", RIGHTS, ONLY_WALKS},
        {"rights 1 on the second port", "second_rights_o = ", "@ | mask", RIGHTS},
    };
    ASSERT_BUGS_CAUGHT(fifo_tlb, bugs);
}

TEST(bugs_of_a_set_associative_tlb) {
    static const bug_t bugs[] = {
        {"no reset", "if (!rst_ni) valid <= ", "valid"},
        {"no reset of one way", "if (!rst_ni) valid <= ", "mask[w] ? valid : 0", 0xf},
        {"no reset of one set", "if (!rst_ni) valid <= ", "valid & mask", 0x8001},
        {"reset keeps global entries", "if (!rst_ni) valid <= ", "valid & is_global"},
        {"no flush", "(flush_i) valid <= ", "valid"},
        {"flush skips a way", "(flush_i) valid <= ", "mask[w] ? valid : @", 0xf},
        {"flush skips a set", "(flush_i) valid <= ", "@ | valid & mask", 0x8101},
        {"flush keeps large entries", "(flush_i) valid <= ", "@ | valid & is_large"},
        {"flush takes global entries", "(flush_i) valid <= ", "0", 0, ONLY_MISSES},
        {"every entry is global", "is_global[walked_set] <= ", "1"},
        {"no entry is global", "is_global[walked_set] <= ", "0", 0, ONLY_MISSES},
        {"a refill keeps the global bit",
         "is_global[walked_set] <= ", "walked_match[w] ? is_global[walked_set] : @", 0,
         AT_TRANSFERS, "a refill changes the bit only after a change of the tables with no flush"},
        {"no entry is large", "is_large[walked_set] <= ", "0"},
        {"every entry is large", "is_large[walked_set] <= ", "1", 0, ONLY_MISSES},
        {"no INVLPG", "named[n] = ", "0"},
        {"INVLPG spares global entries", "named[n] = ", "@ && !is_global[n]"},
        {"INVLPG skips a way", "named[n] = ", "@ && !mask[w]", 0xf},
        {"INVLPG skips a set", "named[n] = ", "@ && !mask[n]", 0x8101},
        {"INVLPG takes the whole set", "same_page = ", "n == invlpg_page_i[3:0]", 0, ONLY_MISSES},
        {"INVLPG seeks large entries in one set", "same_region = ", "@ && n == invlpg_page_i[3:0]"},
        {"INVLPG takes half of a large page",
         "same_region = ", "@ && tags[n][9] == invlpg_page_i[9]"},
        {"INVLPG spares the rest of a large global page", "same_region = ", "@ && !is_global[n]"},
        {"a fault drops nothing", "dropped = ", "0", 0, AT_TRANSFERS,
         "the entry that stays is a true one, unless the tables changed with no flush"},
        {"a fault drops the whole set", "dropped = ", "drop_i", 0, ONLY_MISSES},
        {"a refill makes a duplicate", "target = ", "victim", 0, AT_TRANSFERS,
         "the two entries are merged, and differ only in the dirty bit"},
        {"a refill is ignored", "written = ", "@ && !walked_match[w]", 0, ONLY_WALKS},
        {"a refill keeps the frame",
         "frames[walked_set] <= ", "walked_match[w] ? frames[walked_set] : @", 0, AT_TRANSFERS,
         "a refill changes the frame only after a change of the tables with no flush"},
        {"a fill keeps the victim's dirty bit",
         "rights[walked_set] <= ", "@ | rights[walked_set] & 4"},
        {"user and writable are swapped",
         "rights[walked_set] <= ", "{walked_rights_i[2], walked_rights_i[0], walked_rights_i[1]}"},
        {"a frame bit of one way is stuck", "frames[walked_set] <= ", "w == 3 ? @ | 'h100 : @"},
        {"a frame bit of one set is stuck",
         "frames[walked_set] <= ", "walked_set == 9 ? @ & ~'h4000 : @"},
        {"the first port ignores valid", "first_match[w] = ", "first_difference == 0"},
        {"the second port ignores valid", "second_match[w] = ", "second_difference == 0"},
        {"the second port reads the first one's valid",
         "second_match[w] = ", "valid[first_set] && second_difference == 0"},
        {"the second port has the first one's rights", "second_rights_o = ", "first_entry[22:20]"},
        {"the second port never hits", "second_hit_o = ", "0", 0, ONLY_MISSES},
        {"vacant ways are not preferred", "victim = ", "|oldest ? oldest : @", 0, ONLY_ORDER},
        {"the victim is always the first way", "victim = ", "|vacant ? @ : 1", 0, ONLY_ORDER},
        {"a refill makes an entry young", "newcomer = ", "fill_i ? target : 0", 0, ONLY_ORDER},
        {"a hit makes an entry young", "first_used = ", "first_lookup_i ? first_match : 0", 0,
         ONLY_ORDER},
    };
    ASSERT_BUGS_CAUGHT(fifo_tlb, bugs);
}

TEST(bugs_of_lru) {
    static const bug_t bugs[] = {
        {"first hits do not count", "first_used = ", "0", 0, ONLY_ORDER},
        {"second hits do not count", "second_used = ", "0", 0, ONLY_ORDER},
        {"second hits always count", "second_used = ", "second_lookup_i ? second_match : 0", 0,
         ONLY_ORDER},
        {"a fill does not count", "newcomer = ", "0", 0, ONLY_ORDER},
        {"a second hit counts in the first one's set",
         "middle = ", "first_set == s ? second_used : 0", 0, ONLY_ORDER},
    };
    ASSERT_BUGS_CAUGHT(lru_tlb, bugs);
}

TEST(bugs_of_a_cam) {
    static const bug_t bugs[] = {
        {"no reset of valid", "if (!rst_ni) valid <= ", "valid"},
        {"no reset of one slot", "if (!rst_ni) valid <= ", "mask[s] && valid", 0x821},
        {"no reset of turn", "if (!rst_ni) turn <= ", "turn", 0, AT_NO_LEVEL,
         "any slot may come first, and a turn past the last only loses a few fills"},
        {"flush skips a slot", "flushed = ", "@ && !mask[s]", 0x801},
        {"flush keeps large entries", "flushed = ", "@ && !is_large"},
        {"INVLPG needs the exact page", "named = ", "invlpg_i && tag == invlpg_page_i"},
        {"INVLPG spares global entries", "named = ", "@ && !is_global"},
        {"a large entry covers 8MB", "care = ", "is_large ? 'hff800 : @"},
        {"a large entry gives its first frame", "first_offers[s] = ", "{rights, frame}"},
        {"the second port uses the first one's offset",
         "second_offers[s] = ", "{rights, frame & care | first_page_i & ~care}"},
        {"the large bit outlives its entry", "is_large <= ", "@ || valid && is_large"},
    };
    ASSERT_BUGS_CAUGHT(cam_tlb, bugs);
}

#define NO_CHIP_SELECTED AT_TRANSFERS, "the stray strobe reaches no chip, as no lane is selected"
/* Only `cycles` compares the address and the lanes of an idle bus, and this design cannot pass it.
 */
#define NO_STROBE AT_NO_LEVEL, "it is loaded again before a strobe rises"

TEST(missing_resets_of_a_controller) {
    static const bug_t bugs[] = {
        {"no reset of idle", "(!rst_ni) begin\n      idle <= ", "idle"},
        {"no reset of reading", "1;\n      reading <= ", "reading"},
        {"no reset of setup", "0;\n      setup <= ", "setup"},
        {"no reset of strobe", "0;\n      strobe <= ", "strobe"},
        {"no reset of hold", "0;\n      hold <= ", "hold"},
        {"no reset of answering", "0;\n      answering <= ", "answering"},
        {"no reset of rd", "0;\n      rd <= ", "rd", 0, NO_CHIP_SELECTED},
        {"no reset of driving", "0;\n      driving <= ", "driving"},
        {"no reset of address", "0;\n      address <= ", "address", 0, NO_STROBE},
        {"no reset of lanes", "0;\n      lanes <= ", "lanes", 0, NO_STROBE},
        {"no reset of wr", "(!rst_ni) wr <= ", "wr", .said = "WR during a reset"},
    };
    ASSERT_BUGS_CAUGHT(wide_controller, bugs);
}

TEST(bugs_of_a_controller) {
    static const bug_t bugs[] = {
        {"an address bit is 0", "{rank_o, a_o} = ", "@ & ~mask", 0x3fffffff},
        {"the rank wraps at the end of the board", "{rank_o, a_o} = ", "@ & 'h7ffffff"},
        {"a bit of written data is 1", " d_o = ", "@ | mask", 0x80010201},
        {"a bit of read data is 0", "rdata_o = ", "@ & ~mask", 0x80010201},
        {"a write selects every lane", "next_lanes = ", "write_i ? '1 : @"},
        {"a read selects every lane", "next_lanes = ", "write_i ? @ : '1", 0, AT_TRANSFERS,
         "bytes outside a request mean nothing"},
        {"a lane is never selected", "select_o = ", "@ & ~mask", 0xf},
        {"two lanes are swapped", " d_o = ", "{data[23:16], data[31:24], data[15:0]}"},
        {"the answer comes before the data", "done_o = ", "finished && !more"},
        {"done lasts into the next request", "done_o = ", "@ || idle && req_i && rd"},
        {"RD stays high for a write", "!more;\n      rd <= ", "@ || rd && (launch || setup)"},
        {"RD rises with WR", "rd_o = ", "@ || wr"},
    };
    ASSERT_BUGS_CAUGHT(wide_controller, bugs);
}

TEST(bugs_of_timing_and_of_a_narrow_bus) {
    static const bug_t bugs[] = {
        {"a read is a cycle short", "read_cycles = ", "@ - 1", .said = "tAA"},
        {"D is sampled a cycle early", "sample = ", "reading && timer == 2"},
        {"RD rises late", "rd_o = ", "@ && !(reading && timer > 3)", .said = "tOE"},
        {"D is driven too soon after a read", "d_oe_o = ", "@ || setup && timer == 1",
         .said = "tOHZ"},
        {"WR rises early", "wr_o = ", "@ || setup && timer < 3 || strobe", .said = "tAS"},
        {"WR falls too soon after A", "wr_o = ",
         "setup && timer == 1 || strobe && (timer == 3 || timer == 2 && clk_i)", .said = "tAW"},
        {"WR is too short", "strobe_cycles = ", "2", .said = "tWP"},
        {"D comes late", " d_o = ", "strobe && timer > 1 ? ~data : data", .said = "tDW"},
        {"D is let go as WR falls", "d_oe_o = ", "@ && (strobe || wr)", .said = "tDH"},
        {"A changes as WR falls", "{rank_o, a_o} = ", "hold && !wr ? @ ^ 4 : @", .said = "tWR"},
        {"a written address is on A too briefly", "{rank_o, a_o} = ",
         "setup && (timer == 3 || timer == 2 && clk_i) ? @ ^ 4 : @", .said = "tWC"},
        {"A changes under WR", "{rank_o, a_o} = ", "@ ^ (strobe && expired)"},
        {"WR glitches in one half of the clock", "wr_o = ", "@ || setup && timer == 2 && !clk_i"},
        {"the second bus word is left out", "more = ", "0"},
        {"the second bus word has the first one's address",
         "next_address = ", "word_i * BusWords + (idle ? bus_word : 0)"},
        {"the second bus word has the first one's data", "data <= ", "idle ? @ : data"},
        {"the higher bus word goes first",
         "lowest_byte = ", "wanted[3] ? 3 : wanted[2] ? 2 : wanted[1] ? 1 : 0", 0, AT_TRANSFERS,
         "the same bytes move"},
    };
    ASSERT_BUGS_CAUGHT(fast_controller, bugs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tag_bits_of_a_set_associative_tlb),
        cmocka_unit_test(tag_bits_of_a_cam),
        cmocka_unit_test(frame_and_rights_bits),
        cmocka_unit_test(bugs_of_a_set_associative_tlb),
        cmocka_unit_test(bugs_of_lru),
        cmocka_unit_test(bugs_of_a_cam),
        cmocka_unit_test(missing_resets_of_a_controller),
        cmocka_unit_test(bugs_of_a_controller),
        cmocka_unit_test(bugs_of_timing_and_of_a_narrow_bus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
