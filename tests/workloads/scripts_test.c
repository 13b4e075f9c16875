/* Memory scripts and pin scripts. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define BELADY "examples/paging/belady.mem"
#define MAPPED "map 0x10000 8K\n"
#define POWERED "set VCC=1 GND=0 RD=0 WR=0 A=1\nwait 70\n"
#define WRITTEN POWERED "set WR=1 D=0x5a\nwait 25\nset WR=0\nwait 5\nset D=Z\n"

typedef struct {
    const char *text;
    int status;
    const char *message;
} script_case_t;

static void assert_cases(const char *name, const script_case_t *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        ASSERT_TENPIN_SAYS(cases[i].status, cases[i].message, "run",
                           scratch_file(name, cases[i].text));
}

TEST(the_examples_meet_their_expectations) {
    ASSERT_TENPIN_RUNS("run", "examples/paging/two_processes.mem");
    ASSERT_TENPIN_RUNS("run", "examples/paging/own_tables.mem");
    ASSERT_TENPIN_RUNS("run", "examples/pins/one_chip.pins");
    ASSERT_TENPIN_RUNS("run", "examples/pins/short_pulse.pins");
}

TEST(beladys_string_gives_the_textbook_faults) {
    static const struct {
        const char *policy, *frames;
        int faults;
    } cases[] = {{"fifo", "3", 9}, {"fifo", "4", 10}, {"lru", "3", 10},
                 {"lru", "4", 8},  {"opt", "3", 7},   {"opt", "4", 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *stats = scratch_path("stats.json");
        ASSERT_TENPIN_RUNS("run", BELADY, "--replace", cases[i].policy, "--frames", cases[i].frames,
                           "--stats", stats);
        assert_int_equal(read_stat(stats, "paging.faults"), cases[i].faults);
    }
}

TEST(the_page_level_is_an_answer_key) {
    g_auto(outcome_t) run = TENPIN("trace", BELADY, "--replace", "fifo", "--frames", "3", "--level",
                                   "pages", "-o", "-", "--as", "csv");
    g_auto(GStrv) rows = g_strsplit(g_strchomp(run.out), "\n", 0);
    assert_string_equal(rows[0], "cycle,op,vaddr,dir,table,offset,set,tlb,tlb_victim,fault,victim,"
                                 "owner,saved,frame,paddr,source");
    g_autoptr(GString) key = g_string_new(NULL);
    for (char **row = rows + 1; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", 0);
        g_string_append_printf(key, "%c%c%c%c ", cells[2][6], cells[7][0], *cells[9] ? 'F' : '.',
                               *cells[10] ? cells[10][6] : '.');
    }
    assert_string_equal(key->str, "1mF. 2mF. 3mF. 4mF1 1mF2 2mF3 5mF4 1h.. 2h.. 3mF1 4mF2 5h.. ");
    assert_contains(run.out, ",R,0x00101000,0,257,0x000,1,miss,");
    assert_contains(run.out, "belady.mem:8\n");
}

TEST(memory_scripts_expect_and_complain) {
    static const script_case_t cases[] = {
        {"\xEF\xBB\xBFMAP\t0X10000 8k RW\r\n\r\nwrite 0x10FFE 0xAABBCCDD # across\r\n"
         "read 0x11000 2\r\nexpect 0xaabb\r\nexpect faults 2",
         0, ""},
        {"map\u00a00x10000 8K\u00a0\n\u00a0\n\u00a0 read\u00a0\u00a00x10000\nexpect fault\n", 0,
         ""},
        {MAPPED "read 65536\ninvlpg 65536\nread 65536\nexpect miss\nexpect present\n", 0, ""},
        {MAPPED "write 65536 7\nunmap 65536 4K\nread 65536\nexpect violation\n"
                "map 65536 4K\nread 65536\nexpect value 0\n",
         0, ""},
        {MAPPED "write 65536 7\nread 65536\nexpect 8\n", 1, "a.mem:4: expected 0x8, read 0x7"},
        {MAPPED "read 65536\nexpect hit\n", 1, "a.mem:3: expected 'hit'"},
        {MAPPED "read 65536\nexpect violation\n", 1, "a.mem:3: expected 'violation'"},
        {MAPPED "read 65536\nexpect faults 2\n", 1, "a.mem:3: expected 2 faults, got 1"},
        {"read 0\n", 1, "a.mem:1: the read of 0x00000000 is an access violation"},
        {"read 0\nexpect 0\n", 1, "a.mem:2: expected 0x0, but the read was refused"},
        {MAPPED "map 0x11000 4K\n", 125, "a.mem:2: 0x00011000 is already mapped"},
        {"unmap 0x10000 4K\n", 125, "a.mem:1: 0x00010000 is not mapped"},
        {"map 0x10001 4K\n", 125, "a.mem:1: the address and the size"},
        {"map 0x7ffff000 8K\n", 125, "a.mem:1: only addresses"},
        {"\n\npoke 1\n", 125, "a.mem:3: 'poke'"},
        {"write 0x10000 256 1\n", 125, "a.mem:1: '256' is out of range"},
        {"read\n", 125, "a.mem:1: expected 'read ADDRESS [SIZE]'"},
        {"expect hit\n", 125, "a.mem:1: this expectation must follow"},
        {"# nothing\n", 125, "no commands"},
    };
    assert_cases("a.mem", cases, G_N_ELEMENTS(cases));
}

TEST(memory_scripts_reach_past_the_user_and_the_kernel) {
    static const script_case_t cases[] = {
        {MAPPED "supervisor write 0x10ffe 0x11223344\nexpect fault\nread 0x11000 2\nexpect 0x1122",
         0, ""},
        {"physical write 0x1fff0 7\nsupervisor read 0x8001fff0\nexpect 7\nread 0x8001fff0\n"
         "expect violation",
         0, ""},
        {"bare\nphysical write 0 5 4K\nphysical read 0 4K\nexpect 5\nidle 3\nsleep 1K", 0, ""},
        {"bare\nread 0\nexpect error 6", 1, ":3: expected error code 0x6, got 0x4"},
        {"bare\nentry 0 0 0 present large\nsupervisor read 8\nexpect error 0", 1, "no page fault"},
        {"bare\nentry 0 0 0x87\nread 8\nentry 0 0 0 invlpg=0\nread 8\nexpect violation", 0, ""},
        {"bare\nentry 0 0 0x87\nread 8\nentry 0 0 0\nread 8\nexpect hit", 0, ""},
        {"bare\nreset 3 physical write 8 1\nphysical read 8\nexpect 0", 0, ""},
        {"cr3 0x1000", 125, ":1: this would upset the kernel"},
        {"bare\n" MAPPED, 125, ":2: this command needs the kernel"},
        {"read 0\nbare", 125, ":2: 'bare' must be the first"},
        {"bare\nentry 0x1004 0 0", 125, "multiple of 4K"},
        {"bare\nentry 0 0 0 presnt", 125, "'presnt' is not one of: present, writable"},
        {"physical read 0xffe", 125, "within one frame"},
        {"supervisor peek 0", 125, "expected 'read ADDRESS"},
        {"bare\nreset 3", 125, "expected 'read ADDRESS"},
    };
    assert_cases("a.mem", cases, G_N_ELEMENTS(cases));
}

TEST(pin_scripts_expect_and_complain) {
    static const script_case_t cases[] = {
        {WRITTEN "SET\trd = 1\r\nwait 0.04 us\r\nexpect D=0X5A d1=1 D4-D7=0b0101", 0, ""},
        {POWERED "set D=0b1010XXZZ\nexpect D7=1 D2=x D0=z\n", 0, ""},
        {WRITTEN "set RD=1\nwait 40\nexpect D=0x5b\n", 1,
         "a.pins:10: at 140 ns: expected D=0x5b, got 0x5a"},
        {WRITTEN "set RD=1\nwait 39\nexpect D=0x5a\n", 1, "(tOE): needed 40 ns, got 39 ns"},
        {POWERED "set WR=1 D=1\nwait 24.5\nset WR=0\n", 1,
         "a.pins:5: at 94.5 ns: write pulse (tWP): needed 25 ns, got 24.5 ns"},
        {POWERED "set RD=1 WR=1\nexpect violation RD with WR\n", 0, ""},
        {POWERED "set RD=1 WR=1\nexpect violation tWP\n", 1, "did not happen"},
        {"set VCC=1 RD=0 WR=1\n", 0, "never had power"},
        {"set A=1024\n", 125, "a.pins:1: A: '1024' is out of range"},
        {"set CS=1\n", 125, "a.pins:1: 'CS'"},
        {"set RD\n", 125, "a.pins:1: 'RD' is not of the form"},
        {"wait soon\n", 125, "a.pins:1: 'soon' is not a time"},
        {"expect violation tXY\n", 125, "a.pins:1: 'tXY'"},
    };
    assert_cases("a.pins", cases, G_N_ELEMENTS(cases));
}

TEST(a_pin_script_is_traced_with_the_chips_own_changes) {
    g_auto(outcome_t) run = TENPIN("trace", scratch_file("a.pins", WRITTEN "set RD=1\nwait 1us\n"),
                                   "-o", "-", "--as", "csv");
    assert_contains(run.out, "\n100,1,0,1,0,0x001,X,");
    assert_contains(run.out, "\n140,1,0,1,0,0x001,0x5a,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_meet_their_expectations),
        cmocka_unit_test(beladys_string_gives_the_textbook_faults),
        cmocka_unit_test(the_page_level_is_an_answer_key),
        cmocka_unit_test(memory_scripts_expect_and_complain),
        cmocka_unit_test(memory_scripts_reach_past_the_user_and_the_kernel),
        cmocka_unit_test(pin_scripts_expect_and_complain),
        cmocka_unit_test(a_pin_script_is_traced_with_the_chips_own_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
