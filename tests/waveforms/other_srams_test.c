/* `tenpin check` on SRAMs that are wider than the 1KB chip, and have other rules. */
#include <sys/resource.h>

#include "tests/waveforms/captures.h"

#define HEADER(data_bits, lanes)                                                    \
    "$timescale 1ns $end $var wire 24 a A $end $var wire " #data_bits " d D $end\n" \
    "$var wire " #lanes " e BE $end $var wire 1 c CS $end $var wire 1 r RD $end\n"  \
    "$var wire 1 w WR $end $enddefinitions $end\n"
#define IDLE HEADER(16, 2) "#0 b0 a bz d b11 e 1c 0r 0w\n"
#define TOP "b100000000000000000000000 a "
#define WORD "b1000000001 d "
/* Cell 0x800000 holds 0x0201. A, D and WR all change together as the write ends. */
#define WRITTEN IDLE "#100 " TOP WORD "1w #112 0w b0 a bz d\n"
#define FAST "--part R1RP0416DI-12"
#define SLOW "--part as6c1008-55"

TEST(widths_follow_the_capture) {
    ASSERT_TENPIN_SAYS(0, "2 writes, 1 reads (0 with", "check", "examples/captures/wide.vcd",
                       "--part", "R1RP0416DI-12");
    ASSERT_VERDICTS(
        {WRITTEN "#200 " TOP WORD "1r #212 0r", FAST, 0, "1 writes, 1 reads (0 with"},
        {WRITTEN "#200 " TOP "b1 d 1r #212 0r", FAST, 1,
         "cell 0x800000 holds 0x02, but D[15:8] shows 0x00"},
        {WRITTEN "#200 b1 d 1r #212 0r", FAST, 0, "1 reads (1 with"},
        /* A byte that is not enabled is neither written nor read. */
        {WRITTEN "#200 " TOP "b1 e b11 d 1w #212 0w b11 e 1r b1000000011 d #230 0r", FAST, 0,
         "2 writes"},
        {WRITTEN "#200 " TOP "b1 e b11 d 1w #212 0w b11 e 1r b11 d #230 0r", FAST, 1, "D[15:8]"},
        {WRITTEN "#200 " TOP "b10 e b00000010zzzzzzzz d 1r #212 0r", FAST, 0, "1 reads (0 with"},
        {WRITTEN "#200 " TOP "b10 e b00000010zzzzzzzz d 1r #212 0r", FAST " --map BE=1", 1,
         "but no byte enables"},
        {WRITTEN, FAST " --map BE=BE[0]", 125, "no signal for BE1"},
        {HEADER(16, 4), "", 125, "BE has 4 bits, but D has 2 bytes"},
        {HEADER(33, 4), "", 125, "as in D=D[31:0]"},
        {HEADER(4, 1) "#0 b0 a b1 d 1c 0r 1w #99 0w #200 1r b10 d #300 0r", "", 1,
         "holds 0x1, but D shows 0x2"},
        {HEADER(32, 4) "#0 b0 a bx0000000000000000000000000000000 d b1111 e 1c 0r 1w #99 0w", "", 1,
         "input: D31\n"},
        {IDLE "#100 bx00000000000000000000000 a b0 d 1w #200 0w", FAST, 1, "input: A23\n"},
        {IDLE "#100 b0 d 1w #200 " TOP "#300 0w", FAST, 1, "address change during a write"},
        /* Both lanes break the rule, but it is one write. */
        {IDLE "#100 b0 d #110 1w #117 0w", FAST, 1,
         "1 writes, 0 reads (0 with no known value), 0 wrong, 1 violations"});
}

#define DESELECTED HEADER(16, 2) "#0 b0 a b0 d b11 e 0c 0r 0w\n"
#define RD_TIED_ON HEADER(16, 2) "#0 b0 a b0 d b11 e 0c 1r 0w\n"

TEST(a_usual_sram_has_its_own_ways) {
    ASSERT_VERDICTS(
        /* CS, or BE, may start and end a write. */
        {DESELECTED "#100 1w #200 1c #250 0c b1 d #300 0w 1r #400 1c b0 d #455 0c", SLOW, 0,
         "1 writes, 1 reads (0 with"},
        {DESELECTED "#100 1w #200 1c #249 0c", SLOW, 1, "(tCW): needed 50 ns, got 49 ns"},
        {DESELECTED "#100 1w b0 e 1c #200 b1 e #207 b0 e", FAST, 1, "(tBW): needed 8 ns, got 7 ns"},
        {RD_TIED_ON "#100 1c #154 0c", SLOW, 1, "(tACE): needed 55 ns, got 54 ns"},
        {RD_TIED_ON "#100 1c b0 e #200 b1 e #205 b0 e", FAST, 1, "(tBA): needed 6 ns, got 5 ns"},
        /* WR overrides RD, once the outputs have had time to turn off. */
        {RD_TIED_ON "#100 1c #105 1w #125 b1 d #150 0w #155 0c #300 1c #400 0c", SLOW, 0,
         "2 just before or after a write"},
        {RD_TIED_ON "#100 1c #105 1w #125 b1 d #150 0w #155 0c #300 1c b0 d #400 0c", SLOW, 1,
         "wrong data"},
        {RD_TIED_ON "#100 1c #120 1w b1 d #131 0w", FAST, 1, "(tDW): needed 6 ns, got 5 ns"},
        {RD_TIED_ON "#100 1c #200 1w #300 0w", "", 1, "RD with WR"},
        /* A decoder drops CS a little after A has moved on. */
        {RD_TIED_ON "#100 1c #200 b1 a #210 0c", SLOW, 0, "1 too short for the data to come"},
        {RD_TIED_ON "#100 1c #200 b1 a #210 0c 0r", SLOW, 1, "(tAA): needed 55 ns, got 10 ns"},
        {RD_TIED_ON "#100 1c #200 b1 a #254 b10 a", SLOW, 1, "(tRC): needed 55 ns, got 54 ns"},
        /* A simulation's A is X until its reset. */
        {HEADER(8, 1) "#0 bx a bx d 1c 1r 0w #100 b0 a b1 d #200 b1 a", SLOW, 0, "agrees"});
}

#define HASTY IDLE "#100 " TOP WORD "1w #101 0w b0 a bz d #102 " TOP "1r "

TEST(data_only_checks_no_time) {
    ASSERT_VERDICTS(
        {HASTY WORD "#103 0r", "", 1, "(tWP)"},
        {HASTY WORD "#103 0r", "--data-only", 0, "agrees with the model, with no check of timing"},
        {HASTY "b1 d #103 0r", "--data-only", 1, "wrong data"},
        {HASTY "b1 d #103 0r", "--data-only " FAST, 125, "no read whose data can be checked"},
        {HASTY WORD "#103 0r b1 d 1w #104 0w 1r #105 0r", "--data-only", 0,
         "2 writes, 2 reads (0 with"},
        {RD_TIED_ON "#1 1c 1w #2 0w 0c #3 1c #4 0c", "--data-only", 0, "1 writes, 1 reads (0 with"},
        {WRITTEN, "--data-only", 125, "no read whose data can be checked"});
}

#define SAMPLED IDLE "#100 b1 a #120 1w b1 d #170 0w b0 a b0 d\n"

TEST(a_time_may_be_off_by_the_tolerance) {
    ASSERT_VERDICTS(
        {SAMPLED, "--tolerance 4.999ns", 1, "(tDH): needed 5 ns, got 0 ns"},
        {SAMPLED, "--tolerance 5ns", 0, "agrees"},
        {SAMPLED "#300 1w #310 0w", "--tolerance 10ns", 1, "(tWP): needed 25 ns, got 10 ns"},
        /* Two wires of A are caught one sample apart. */
        {SAMPLED "#300 1r #400 b10 a #410 b1 a b1 d #500 0r", "--tolerance 10ns", 0, "1 too short"},
        {SAMPLED "#300 1r #400 b10 a #420 b1 a b1 d #500 0r", "--tolerance 10ns", 1, "(tRC)"},
        /* The last sample may have been taken before the data came. */
        {SAMPLED "#300 b1 a 1r b1 d #360 0r", "--tolerance 10ns", 0, "1 reads (0 with"},
        {SAMPLED "#300 b1 a 1r #370 0r", "--tolerance 10ns", 125, "wrong or only late"},
        {SAMPLED "#300 b1 a 1r #380 0r", "--tolerance 10ns", 1, "wrong data"});
}

#define TIMES "tRC 9\ntAA 9\ntOE 5\ntOHZ 0\ntWC 9\ntAS 0\ntAW 7\ntDW 4\ntDH 0\ntWR 0\n"

TEST(a_part_is_read_from_a_file) {
    static const struct {
        const char *text;
        int status;
        const char *message;
    } parts[] = {
        {TIMES "tWP 12", 0, "agrees"},
        {"\xEF\xBB\xBF# a part\r\n" TIMES "TPWE = 12.5 ns # slow\r\n", 1, "(tWP): needed 12.5 ns"},
        {TIMES "tWP,12\ntACE: 0.1us", 1, "(tACE): needed 100 ns"},
        {TIMES "tWP 12\nrd_with_wr violation", 1, "RD with WR"},
        {TIMES, 125, "gives no time for tWP;"},
        {TIMES "tWP 6,5", 125, "p.part:11: '6,5' is not a time"},
        {TIMES "tWP", 125, "p.part:11: '' is not a time"},
        {TIMES "tPW 6", 125, "p.part:11: 'tPW' is not one of: tRC"},
        {TIMES "tSA 1", 125, "p.part:11: tSA: 'address setup' is given twice"},
    };
    const char *capture =
        scratch_file("c.vcd", WRITTEN "#150 0c #200 1c 1r b0 d #220 1w #240 0w 0r #260 1r #280 0r");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        ASSERT_TENPIN_SAYS(parts[i].status, parts[i].message, "check", capture, "--part",
                           scratch_file("p.part", parts[i].text));
    ASSERT_TENPIN_SAYS(125, "or one of: AS6C1008-55, ", "check", capture, "--part", "6116");
    ASSERT_TENPIN_SAYS(0, "agrees", "check", "examples/captures/sram.vcd", "--map",
                       "A=addr,D=data,RD=~oe_n,WR=~we_n,CS=~ce_n", "--part",
                       "examples/captures/sram.part");
}

TEST(the_counts_are_written_as_json) {
    const char *capture = scratch_file("c.vcd", WRITTEN "#200 b0 d 1r #220 " TOP "#240 " WORD
                                                        "0r #260 1r #280 b1 a #285 b10 a #290");
    const char *stats = scratch_path("s.json");
    ASSERT_TENPIN_SAYS(1, "the data of 3 of 5 reads could not be checked", "check", capture,
                       "--part", "R1RP0416DI-12", "--stats", stats);
    static const struct {
        const char *key;
        int value;
    } counts[] = {{"address_bits", 24},
                  {"data_bits", 16},
                  {"writes", 1},
                  {"reads", 5},
                  {"checked_reads", 2},
                  {"unchecked_reads", 3},
                  {"wrong_reads", 1},
                  {"violations", 1},
                  {"rules.tRC", 1},
                  {"rules.rd_with_wr", 0},
                  {"unchecked.unknown_cell", 1},
                  {"unchecked.too_short", 1},
                  {"unchecked.cut_off", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_int_equal(read_stat(stats, counts[i].key), counts[i].value);
}

static void append_vector(GString *text, uint32_t value, char code) {
    g_string_append(text, " b");
    for (int bit = code == 'a' ? 23 : 31; bit >= 0; bit--)
        g_string_append_c(text, (char)('0' + (value >> bit & 1)));
    g_string_append_printf(text, " %c", code);
}

/* All 16M words would take 128MB, and so would a block of 1,024 cells for each of these. */
TEST(scattered_cells_keep_their_words_in_little_memory) {
    enum { CELLS = 16384, STRIDE = 1021 };
    g_autoptr(GString) text = g_string_new(HEADER(32, 4) "#0 b1111 e 1c 0r 0w\n");
    for (uint32_t i = 0; i < 2 * CELLS; i++) {
        char strobe = i < CELLS ? 'w' : 'r';
        g_string_append_printf(text, "#%u 1%c", 40 * i + 20, strobe);
        append_vector(text, i % CELLS * STRIDE, 'a');
        append_vector(text, (i % CELLS * 2654435761U) ^ (i == 2 * CELLS - 1), 'd');
        g_string_append_printf(text, " #%u 0%c\n", 40 * i + 40, strobe);
    }
    ASSERT_VERDICTS({text->str, FAST, 1, "16384 reads (0 with no known value), 1 wrong"});
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    assert_in_range(usage.ru_maxrss, 1, 100 << 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_cells_keep_their_words_in_little_memory),
        cmocka_unit_test(widths_follow_the_capture),
        cmocka_unit_test(a_usual_sram_has_its_own_ways),
        cmocka_unit_test(data_only_checks_no_time),
        cmocka_unit_test(a_time_may_be_off_by_the_tolerance),
        cmocka_unit_test(a_part_is_read_from_a_file),
        cmocka_unit_test(the_counts_are_written_as_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
