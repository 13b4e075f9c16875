/* `tenpin check` accepts right captures in their many shapes, and finds what is wrong in others. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define CAPTURE "examples/captures/sram.vcd"
#define CAPTURE_MAP "A=addr,D=data,RD=~oe_n,WR=~we_n,CS=~ce_n"

#define HEADER                                                                            \
    "$timescale 1 ns $end $scope module t $end $var wire 10 a A [9:0] $end\n"             \
    "$var wire 8 d D[7:0] $end $var reg 1 r RD $end $var reg 1 w WR $end $upscope $end\n" \
    "$enddefinitions $end\n"
#define START HEADER "#0 $dumpvars bx a bz d xr xw $end\n#10 b0 a 0r 0w\n#100 b101 a\n"
#define WRITTEN START "#140 1w b1011010 d\n#180 0w\n#200 bz d\n"

TEST(each_capture_gets_its_verdict) {
    static const struct {
        const char *text;
        int status;
        const char *message;
    } cases[] = {
        {WRITTEN "#220 1r\n#260 b1011010 d\n#270 0r bz d\n", 0, "1 writes, 1 reads (0 with"},
        {WRITTEN "#220 1r\n#260 b1011011 d\n#270 0r bz d\n", 1,
         "c.vcd:12: at 270 ns: wrong data: cell 0x005 holds 0x5a, but D shows 0x5b"},
        {WRITTEN "#220 1r\n#260 0r\n", 1, "but D shows Z"},
        {WRITTEN "#220 1r b1011010 d\n#250 0r\n", 1, "(tOE): needed 40 ns, got 30 ns"},
        {WRITTEN "#220 1r\n#260 b0 d\n#300 b110 a\n#400 0r\n", 1, "at 300 ns: wrong data"},
        /* A read that the capture cuts off counts only if its data was due. */
        {WRITTEN "#220 1r\n#250 b1 d\n#260\n", 1, "at 260 ns: wrong data"},
        {WRITTEN "#220 1r\n#250 b1 d\n#259\n", 0, "1 cut off where the capture stops"},
        {WRITTEN "#220 1r\n#250 b1 d\n#300 $dumpoff bx d $end\n", 1, "at 300 ns: wrong data"},
        /* An address that moves on too soon is one violation, whether or not its cell is known. */
        {START "#200 1r b1 a b0 d\n#230 b10 a\n#400 0r\n", 1, "0 wrong, 1 violations"},
        {WRITTEN "#220 1r 1w\n", 1, "RD with WR"},
        {WRITTEN "#220 xr\n", 1, "X or Z"},
        {START "#110 1w b1 d\n#180 0w\n", 1, "(tAS): needed 20 ns, got 10 ns"},
        {START "#140 1w\n#170 b1 d\n#180 0w\n", 1, "(tDW): needed 20 ns, got 10 ns"},
        {START "#140 1w b1 d\n#180 0w\n#184 bz d\n", 1, "(tDH): needed 5 ns, got 4 ns"},
        /* A cell that was never written may hold anything, but only one thing. */
        {START "#200 1r b1 d\n#300 0r\n#400 1r\n#500 0r\n", 0, "2 reads (1 with"},
        {START "#200 1r b1 d\n#300 0r\n#400 1r b10 d\n#500 0r\n", 1, "holds 0x01"},
        /* A logic analyser starts in mid cycle, and sees the last data linger on D. */
        {HEADER "#0 b1 a b11 d 0r 1w\n#5 0w\n#50 1r\n#100 0r\n#110 1w\n#160 0w\n", 0, "2 writes"},
        {WRITTEN "#300 $dumpoff bx a bx d xr xw $end\n#400 $dumpon b101 a b1 d 1r 0w $end\n#500 0r",
         0, "(1 with no known value)"},
        {START, 125, "no read or write"},
        {START "#50\n", 125, "c.vcd:7: time goes backwards"},
        {START "1q\n", 125, "c.vcd:7: no $var declares the code 'q'"},
        {START "b12 a\n", 125, "c.vcd:7: '12'"},
        {START "b101010101 d\n", 125, "c.vcd:7: t.D has 8 bits, but this value has 9"},
        {START "b1", 125, "c.vcd:7: a value has no identifier"},
        {"$timescale 1ns $end $var wire 1", 125, "c.vcd:1: the file ends"},
        {"$enddefinitions $end", 125, "no $timescale"},
        {"$timescale 100 s $end $enddefinitions $end", 125, "no signal for A"},
        {"$timescale 10000000 s $end", 125, "'10000000s' is not a timescale"},
        {"time,A,D\n", 125, "c.vcd:1: 'time,A,D' is not a VCD"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ASSERT_TENPIN_SAYS(cases[i].status, cases[i].message, "check",
                           scratch_file("c.vcd", cases[i].text));
}

/* Chip 0 is written, and deselected as WR falls at 180 ns. */
#define BUS_WRITTEN                                                                           \
    "$timescale 1ns $end $scope module bus $end $var wire 10 a A $end $var wire 8 d D $end\n" \
    "$var wire 1 r RD $end $var wire 1 w WR $end $var wire 22 k rank $end\n"                  \
    "$var wire 1 s selected $end $upscope $end $enddefinitions $end\n"                        \
    "#0 b1 a bz d 0r 0w b0 k 1s #140 1w b11 d #180 0w b1 k\n"

TEST(a_deselected_chip_still_sees_the_shared_wires) {
    static const struct {
        const char *text;
        int status;
        const char *message;
    } cases[] = {
        {BUS_WRITTEN "#184 bz d", 1, "chip 0: data hold (tDH): needed 5 ns, got 4 ns"},
        {BUS_WRITTEN "#182 b10 k #184 b10 a", 1, "chip 0: write recovery (tWR)"},
        /* Long after its strobe it is left alone, and is then taken up where it was. */
        {BUS_WRITTEN "#300 b10 k #400 b0 k 1r #440 0r", 0, "1 writes, 1 reads (0 with"},
        /* A has changed, though it is back where the chip last saw it. */
        {BUS_WRITTEN "#200 b10 a #300 b11 a #400 b10 a b0 k #405 1w #500 0w", 1,
         "chip 0: address setup (tAS): needed 20 ns, got 5 ns"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ASSERT_TENPIN_SAYS(cases[i].status, cases[i].message, "check",
                           scratch_file("c.vcd", cases[i].text));
}

TEST(scopes_nest_only_as_far_as_the_limit) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2047; i++)
        g_string_append(text, "$scope module s $end\n");
    g_string_append(text, WRITTEN);
    ASSERT_TENPIN_SAYS(0, "1 writes", "check", scratch_file("c.vcd", text->str));
    g_string_prepend(text, "$scope module s $end\n");
    ASSERT_TENPIN_SAYS(125, "c.vcd:2049: the names of the open scopes are over the limit", "check",
                       scratch_file("c.vcd", text->str));
}

TEST(names_are_mapped) {
    ASSERT_TENPIN_SAYS(0, "2 writes, 2 reads (0 with", "check", CAPTURE, "--map", CAPTURE_MAP);
    ASSERT_TENPIN_SAYS(0, "agrees", "check", CAPTURE, "--map", CAPTURE_MAP, "--map",
                       "A0-A3=board.addr[3:0],A4-A9=0,D7=data[7]");
    ASSERT_TENPIN_SAYS(1, "wrong data", "check", CAPTURE, "--map", CAPTURE_MAP ",A=0");
    ASSERT_TENPIN_SAYS(1, "wrong data", "check", CAPTURE, "--map", CAPTURE_MAP ",CS=1");
    ASSERT_TENPIN_SAYS(125, "needs VCC at 1", "check", CAPTURE, "--map", CAPTURE_MAP, "--map",
                       "VCC=0");
    ASSERT_TENPIN_SAYS(125, "--map A=SIGNAL. It has: board.addr", "check", CAPTURE);
    ASSERT_TENPIN_SAYS(125, "no signal 'adr'", "check", CAPTURE, "--map", "A=adr");
    ASSERT_TENPIN_SAYS(125, "tie it with A8=0", "check", CAPTURE, "--map", "A0-A9=data");
    ASSERT_TENPIN_SAYS(125, "no signal 'addr[4294967296]'", "check", CAPTURE, "--map",
                       CAPTURE_MAP ",A0=addr[4294967296]");
    ASSERT_TENPIN_SAYS(1, "D=board.data, RD=~board.oe_n", "check", CAPTURE, "--map",
                       CAPTURE_MAP ",A=0");
    ASSERT_TENPIN_SAYS(125, "10 bits where 8", "check", CAPTURE, "--map", "D0-D7=addr");
    ASSERT_TENPIN_SAYS(125, "'Q=addr' is not PIN=SIGNAL", "check", CAPTURE, "--map", "Q=addr");
}

TEST(tenpins_own_traces_agree) {
    static const char *const options[][2] = {
        {"--lanes", "1"}, {"--clock", "133MHz"}, {"--from", "1001"}, {"--chip", "1"}};
    const char *trace = scratch_path("t.vcd");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        ASSERT_TENPIN_RUNS("trace", "--random", "50K", "-o", trace, options[i][0], options[i][1]);
        ASSERT_TENPIN_SAYS(0, "agrees", "check", trace);
        ASSERT_TENPIN_SAYS(0, "agrees", "check", trace, "--data-only");
    }
    ASSERT_TENPIN_RUNS("trace", "examples/pins/one_chip.pins", "-o", trace);
    ASSERT_TENPIN_SAYS(0, "1 writes, 2 reads (1 with", "check", trace);
    ASSERT_TENPIN_RUNS("trace", "examples/pins/short_pulse.pins", "-o", trace);
    ASSERT_TENPIN_SAYS(1, "(tWP): needed 25 ns, got 10 ns", "check", trace);
}

/* IEEE 1364-2005, 18.2.3.7: $dumpvars lists the first value of every variable. */
TEST(tenpins_own_traces_start_with_dumpvars) {
    const char *trace = scratch_path("t.vcd");
    const char *const workloads[][3] = {{"--random=2K", "--from=1001"},
                                        {"--random=2K", "--from=1M"},
                                        {"examples/traces/copy.din", "--chip=0"},
                                        {"examples/pins/one_chip.pins"}};
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        ASSERT_TENPIN_RUNS("trace", "-o", trace, workloads[i][0], workloads[i][1]);
        g_autofree char *text = read_text(trace);
        g_auto(GStrv) halves =
            g_regex_split_simple("\\$enddefinitions \\$end\n#\\d+\n\\$dumpvars\n", text, 0, 0);
        assert_int_equal(g_strv_length(halves), 2);
        char *end = strstr(halves[1], "$end\n");
        assert_non_null(end);
        *end = '\0';
        assert_null(strchr(halves[1], '#'));
        for (const char *at = halves[0]; (at = strstr(at, "$var wire ")); at++) {
            char line_end[] = {strchr(at + strlen("$var wire "), ' ')[1], '\n', 0};
            assert_contains(halves[1], line_end);
        }
    }
}

TEST(a_broken_chip_is_found_on_the_bus) {
    const char *trace = scratch_path("t.vcd");
    g_auto(outcome_t) run =
        TENPIN("trace", "--random", "50K", "--ram", "64K", "-o", trace, "--fault", "stuck:41:D6=1");
    ASSERT_TENPIN_SAYS(1, "on chip 41: wrong data", "check", trace);
    ASSERT_TENPIN_SAYS(0, "agrees", "check", trace, "--chip", "40");
    ASSERT_TENPIN_SAYS(125, "no read or write of chip 64", "check", trace, "--chip", "64");
}

TEST(a_capture_that_sigrok_wrote_agrees) {
    const char *trace = scratch_path("t.vcd");
    ASSERT_TENPIN_RUNS("trace", "examples/traces/copy.din", "--chip", "0", "-o", trace);
    g_auto(outcome_t) sigrok = SPAWN("sigrok-cli", "-I", "vcd", "-i", trace, "-O", "vcd");
    g_auto(outcome_t) run = TENPIN_WITH_INPUT(sigrok.out, "check", "-");
    assert_status(run, 0);
    assert_contains(run.err, "reads (0 with no known value), 0 wrong");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_capture_gets_its_verdict),
        cmocka_unit_test(a_deselected_chip_still_sees_the_shared_wires),
        cmocka_unit_test(scopes_nest_only_as_far_as_the_limit),
        cmocka_unit_test(names_are_mapped),
        cmocka_unit_test(tenpins_own_traces_agree),
        cmocka_unit_test(tenpins_own_traces_start_with_dumpvars),
        cmocka_unit_test(a_broken_chip_is_found_on_the_bus),
        cmocka_unit_test(a_capture_that_sigrok_wrote_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
