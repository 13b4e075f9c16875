/* `tenpin check` finds the pins in the VCDs that tools write, and refuses to guess. */
#include "tests/waveforms/captures.h"

#define VAR(width, code, name) "$var wire " #width " " #code " " name " $end\n"
#define IN(scope, text) "$scope module " scope " $end\n" text "$upscope $end\n"
#define REST VAR(8, d, "D") VAR(1, r, "RD") VAR(1, w, "WR")
#define TOP(variables) "$timescale 1ns $end\n" IN("t", variables) "$enddefinitions $end\n"

/* Writes two cells that differ only in the wire `h`, and reads the first. It agrees only if `h` is
 * taken as a part of A. */
#define TWO_CELLS                                                                \
    "#0 b0 a 0h bz d 0r 0w #100 1w b1 d #200 0w #300 1h #400 1w b10 d #500 0w\n" \
    "#600 0h bz d #700 1r b1 d #800 0r bz d\n"
#define WITH(variables) TOP(variables REST) TWO_CELLS
#define A10 VAR(10, a, "A [9:0]")
#define AGREES 0, "2 writes, 1 reads (0 with"
#define DROPS_H 1, "wrong data"

TEST(the_pieces_of_a_bus_are_joined) {
    ASSERT_VERDICTS(
        {WITH(A10 VAR(1, h, "other")), "", DROPS_H}, {WITH(A10 VAR(1, h, "A10")), "", AGREES},
        {WITH(A10 VAR(1, h, "a_10")), "", AGREES}, {WITH(A10 VAR(1, h, "A(10)")), "", AGREES},
        {WITH(A10 VAR(1, h, "A<10>")), "", AGREES}, {WITH(A10 VAR(1, h, "A [10]")), "", AGREES},
        {WITH(A10 VAR(1, h, "\\A[10]")), "", AGREES},
        {WITH(VAR(6, h, "A [9:4]") VAR(4, a, "A [3:0]")), "", AGREES},
        {WITH(VAR(6, h, "A [0:5]") VAR(4, a, "A [6:9]")), "", AGREES},
        {WITH(VAR(20, a, "A [21:2]") VAR(4, h, "A [25:22]")), "", AGREES},
        {WITH(VAR(1, a, "A0") VAR(1, h, "A1")), "", AGREES},
        {WITH(IN("p", VAR(1, a, "A0")) IN("q", VAR(1, h, "A1"))), "", AGREES},
        {WITH(VAR(6, h, "addr [9:4]") VAR(4, a, "addr [3:0]")), "--map A=addr", AGREES},
        {WITH(VAR(6, h, "addr [9:4]") VAR(4, a, "addr [3:0]")), "--map A=addr[4:1]", AGREES},
        {WITH(VAR(6, h, "addr [9:4]") VAR(4, a, "addr [3:0]")), "--map A=addr[3:0]", DROPS_H},
        /* A tie below a vector that starts at 1 does not push out its lowest bit. */
        {WITH(VAR(9, h, "A [9:1]") VAR(1, a, "other")), "--map A0=0", AGREES},
        /* What has such a name deep in the design is no part of the pins. */
        {WITH(VAR(10, h, "A") IN("cpu", VAR(32, a, "A") VAR(1, x, "a10"))), "", AGREES},
        {WITH(VAR(10, h, "addr") VAR(32, a, "a")), "--map A0-A9=addr", AGREES},
        {WITH(VAR(10, a, "a") VAR(10, h, "A")), "", AGREES});
}

TEST(nothing_that_looks_like_a_part_of_a_bus_is_dropped) {
    ASSERT_VERDICTS(
        {WITH(A10 VAR(1, h, "A11")), "", 125, "no signal for A10"},
        {WITH(A10 VAR(1, h, "A11")), "--map A10=0", AGREES},
        {WITH(A10 VAR(1, h, "A10_in")), "", 125, "take it with --map A10=t.A10_in"},
        {WITH(A10 VAR(1, h, "A10_in")), "--map A10=t.A10_in", AGREES},
        {WITH(A10 VAR(1, h, "A10_in")), "--map A10=tie:0", DROPS_H},
        {WITH(VAR(10, a, "addr") VAR(1, h, "A10")), "--map A=addr", 125, "t.A10 looks like"},
        {WITH(VAR(1, a, "ad0") VAR(1, h, "ad1")), "--map A0=ad0", 125, "t.ad1 looks like"},
        {WITH(VAR(1, a, "ad[0]") VAR(1, h, "ad[1]")), "--map A0=ad[0]", 125, "--map A1=t.ad[1],"},
        {WITH(VAR(8, a, "addr") VAR(1, h, "A10")), "--map A=addr,A8-A9=0", 125, "t.A10 looks like"},
        {WITH(VAR(16, a, "x") VAR(1, h, "A10")), "--map A0-A9=x[9:0]", 125, "t.A10 looks like"},
        {WITH(IN("p", A10) IN("q", VAR(1, h, "A10"))), "", 125, "t.q.A10 looks like"},
        {WITH(A10 VAR(1, h, "D8_n")), "", 125, "t.D8_n looks like a part of D"},
        {WITH(VAR(6, h, "A [8:3]") VAR(4, a, "A [3:0]")), "", 125, "declared as bit 3 of t.A"},
        {WITH(IN("p", A10) IN("q", VAR(10, h, "A"))), "", 125, "could be t.p.A or t.q.A"},
        {WITH(VAR(25, a, "A") VAR(1, h, "other")), "", 125, "as in A=A[23:0]"});
}

/* An analyser's channels: `a` and `h` are the first two, and the data is on the next two. */
#define CHANNELS(prefix, ...)                                                                   \
    TOP(VAR(1, a, prefix "0") VAR(1, h, prefix "1") VAR(1, d, prefix "2") VAR(1, e, prefix "3") \
            VAR(1, r, prefix "4") VAR(1, w, prefix "5") __VA_ARGS__)                            \
    "#0 0a 0h 0d 0e 0r 0w #100 1w 1d #200 0w #300 1h #400 1w 0d 1e #500 0w\n"                   \
    "#600 0h #700 1r 1d 0e #800 0r\n"
#define NUMBERS "--map D0=2,D1=3,RD=4,WR=5,"

TEST(a_name_is_never_taken_for_a_constant_or_the_reverse) {
    ASSERT_VERDICTS(
        {CHANNELS("", ), NUMBERS "A0=0,A1=1", 125, "write A0=tie:0 for the constant, or A0=.0 for"},
        {CHANNELS("", ), NUMBERS "A0=.0,A1=~1", 125, "A1=~tie:1"},
        {CHANNELS("", ), NUMBERS "A0=.0,A1=t.1", AGREES},
        {CHANNELS("", ), NUMBERS "A=[1:0]", AGREES},
        {CHANNELS("", ), NUMBERS "A0=.0,A1=tie:1", DROPS_H},
        /* One channel cannot be six pins. */
        {CHANNELS("", ), NUMBERS "A0=.0,A1=.1,A2-A7=0", AGREES},
        {WITH(VAR(8, h, "A") IN("p", VAR(1, a, "0")) IN("q", VAR(1, q, "0"))), "--map A8-A9=0",
         AGREES},
        {WITH(A10 VAR(1, h, "~x")), "--map A10=~x", 125, "write A10=.~x for that signal"},
        {WITH(A10 VAR(1, h, "~x")), "--map A10=.~x", AGREES});
}

#define SPARE VAR(1, s, "D6") VAR(1, t, "D7") VAR(1, u, "D8")

TEST(channels_that_are_all_called_d_do_not_widen_the_data) {
    ASSERT_VERDICTS({CHANNELS("D", SPARE), "--map A0=D0,A1=D1,D0=D2,D1=D3,RD=D4,WR=D5", AGREES},
                    {CHANNELS("D", SPARE), "--map A=D[1:0],D=D[3:2],RD=D4,WR=D5", AGREES},
                    {CHANNELS("D", SPARE), "--map A=D[3:2],RD=D4,WR=D5", 125,
                     "t.D8 could be a part of D or a spare"});
}

#define ODD(change) \
    TOP(VAR(10, a, "A") VAR(1, h, "A10") VAR(4, n, "odd") REST) "#0 " change "\n" TWO_CELLS

TEST(an_odd_value_matters_only_on_a_signal_that_is_used) {
    ASSERT_VERDICTS(
        {ODD("b12? n r1.5 n sidle n ?n b n b101010 n"), "", AGREES},
        {ODD("b0b11 a bUH-L a 1 h b1\na"), "", AGREES},
        {ODD("b12 a"), "", 125, "'12' is not a value of 0, 1, x and z, which t.A needs"},
        {ODD("r1 a"), "", 125, "'r1' is not a value"}, {ODD("b a"), "", 125, "'' is not a value"});
}

/* A write pulse from tick 1,000,000,000 to `end`. */
#define PULSE(header, end)                                               \
    header IN("t", A10 REST) "$enddefinitions $end #0 b0 a b0 d 0r 0w\n" \
                             "#1000000000 1w #" end " 0w\n"
#define SCALE(text) "$timescale " text " $end "

TEST(any_timescale_is_read) {
    ASSERT_VERDICTS(
        {PULSE(SCALE("0.1fs"), "1240000000"), "", 1,
         "at 124 ns: write pulse (tWP): needed 25 ns, got 24 ns"},
        {PULSE(SCALE("100 as"), "1250000000"), "", 0, "1 writes"},
        {PULSE(SCALE("2.5 ns"), "1000000009"), "", 1, "got 22.5 ns"},
        {PULSE(SCALE("10ns"), "1000000002.4"), "", 1, "got 24 ns"},
        {PULSE(SCALE("0ns"), "1000000024"), "", 125, "'0ns' is not a timescale"},
        {PULSE("", "1000000024"), "", 125, "as in --timescale 1ns"},
        {PULSE("", "1000000024"), "--timescale 1ns", 1, "got 24 ns"},
        {PULSE("", "1000000024"), "--timescale 1", 125, "'1' is not a time with a unit"},
        {PULSE(SCALE("1s"), "1000000025"), "--timescale 1ns", 0, "in place of the file's own"},
        /* Edges less than 1 ps apart keep their order. */
        {SCALE("1fs") IN("t", A10 VAR(1, h, "A10") REST) "$enddefinitions $end " TWO_CELLS,
         "--data-only", AGREES});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pieces_of_a_bus_are_joined),
        cmocka_unit_test(nothing_that_looks_like_a_part_of_a_bus_is_dropped),
        cmocka_unit_test(a_name_is_never_taken_for_a_constant_or_the_reverse),
        cmocka_unit_test(channels_that_are_all_called_d_do_not_widen_the_data),
        cmocka_unit_test(an_odd_value_matters_only_on_a_signal_that_is_used),
        cmocka_unit_test(any_timescale_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
