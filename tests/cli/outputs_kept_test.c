/* -o and --stats write where a shell's > would, and change nothing else about what was there. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define WORKLOAD "examples/traces/copy.din"

typedef struct {
    const char *command, *option, *begins;
} output_t;

static outcome_t write_to(const output_t *output, const char *path) {
    return TENPIN_UNPRIVILEGED(output->command, WORKLOAD, output->option, path);
}

static void assert_written(void **state, const char *path, const char *arrives_in) {
    const output_t *output = *state;
    g_auto(outcome_t) run = write_to(output, path);
    assert_status(run, 0);
    g_autofree char *text = read_text(arrives_in);
    assert_true(g_str_has_prefix(text, output->begins));
}

static void assert_refused(void **state, const char *path, const char *cause) {
    g_auto(outcome_t) run = write_to(*state, path);
    assert_status(run, 125);
    assert_contains(run.err, cause);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_device_stays_as_it_was(void **state) {
    mode_t before = mode_of("/dev/null");
    g_auto(outcome_t) run = write_to(*state, "/dev/null");
    assert_status(run, 0);
    assert_int_equal(mode_of("/dev/null"), before);
}

static void a_fifo_gets_the_text(void **state) {
    const output_t *output = *state;
    const char *fifo = scratch_path("fifo");
    assert_int_equal(mkfifo(fifo, 0600), 0);
    int reader = open(fifo, O_RDONLY | O_NONBLOCK);
    assert_true(fcntl(reader, F_SETPIPE_SZ, 1 << 20) > 0); /* so that the writer never waits */
    g_auto(outcome_t) run = write_to(output, fifo);
    assert_status(run, 0);
    char text[16] = "";
    assert_true(read(reader, text, sizeof text - 1) > 0);
    close(reader);
    assert_true(g_str_has_prefix(text, output->begins));
    assert_int_equal(mode_of(fifo), S_IFIFO | 0600);
}

static void links_are_written_through(void **state) {
    const char *target = scratch_path("target");
    const char *soft = scratch_path("soft.txt");
    assert_int_equal(symlink("target", soft), 0);
    for (int round = 0; round < 2; round++) { /* it dangles at first */
        assert_written(state, soft, target);
        assert_true(S_ISLNK(mode_of(soft)));
        scratch_file("target", "old");
    }
    const char *hard = scratch_path("hard.txt");
    assert_int_equal(link(target, hard), 0);
    assert_written(state, hard, target);

    const char *loop = scratch_path("loop.txt");
    assert_int_equal(symlink("loop.txt", loop), 0);
    assert_refused(state, loop, "symbolic links");
}

static void rights_are_kept_and_obeyed(void **state) {
    const char *path = scratch_file("private.txt", "old");
    assert_int_equal(chmod(path, 0600), 0);
    assert_written(state, path, path);
    assert_int_equal(mode_of(path), S_IFREG | 0600);
    assert_int_equal(chmod(path, 0400), 0);
    assert_refused(state, path, "Permission denied");

    const char *folder = scratch_folder("closed");
    path = scratch_file("closed/open.txt", "old");
    assert_int_equal(chmod(folder, 0500), 0);
    assert_written(state, path, path);
    assert_refused(state, scratch_name("closed/new.txt"), "Permission denied");
    assert_int_equal(chmod(folder, 0700), 0);
}

static void the_longest_name_works(void **state) {
    g_autofree char *stem = g_strnfill(NAME_MAX - strlen(".txt"), 'x');
    g_autofree char *name = g_strconcat(stem, ".txt", NULL);
    assert_written(state, scratch_path(name), scratch_name(name));
}

static void the_input_is_never_the_output(void **state) {
    const output_t *output = *state;
    const char *input = scratch_file("input.txt", "0 10\n");
    const char *alias = scratch_path("alias.txt");
    assert_int_equal(symlink(input, alias), 0);
    ASSERT_TENPIN_SAYS(125, "overwritten", output->command, input, "--format=din", output->option,
                       alias);
    g_auto(outcome_t) piped = SPAWN("sh", "-c", "\"$0\" $1 - --format=din $2 \"$3\" <\"$3\"",
                                    tenpin_path(), output->command, output->option, input);
    assert_status(piped, 125);
    g_autofree char *text = read_text(input);
    assert_string_equal(text, "0 10\n");
}

TEST(a_file_of_rtl_is_never_the_output) {
    const char *module = scratch_file("tenpin_tlb.sv", "module tenpin_tlb; endmodule");
    ASSERT_TENPIN_SAYS(125, "overwritten", "compare", WORKLOAD, "--rtl", scratch_name("."),
                       "--stats", module);
}

TEST(two_outputs_share_only_a_stream) {
    ASSERT_TENPIN_SAYS(125, "both name", "trace", WORKLOAD, "-o", scratch_path("same.csv"),
                       "--stats", scratch_name("./same.csv"));
    ASSERT_TENPIN_RUNS("trace", WORKLOAD, "-o", "/dev/null", "--stats", "/dev/null");
}

TEST(a_descriptor_is_appended_to) {
    const char *log = scratch_file("log", "first\n");
    g_auto(outcome_t) run = SPAWN("sh", "-c", "\"$0\" run $1 --stats /dev/fd/3 3>>\"$2\"",
                                  tenpin_path(), WORKLOAD, log);
    assert_status(run, 0);
    g_autofree char *text = read_text(log);
    assert_true(g_str_has_prefix(text, "first\n{"));
}

static output_t trace = {"trace", "-o", "cycle"};
static output_t stats = {"run", "--stats", "{"};
#define BOTH(test)                                   \
    {#test "_for_o", test, NULL, NULL, &trace}, {    \
#test "_for_stats", test, NULL, NULL, &stats \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH(a_device_stays_as_it_was),
        BOTH(a_fifo_gets_the_text),
        BOTH(links_are_written_through),
        BOTH(rights_are_kept_and_obeyed),
        BOTH(the_longest_name_works),
        BOTH(the_input_is_never_the_output),
        cmocka_unit_test(a_file_of_rtl_is_never_the_output),
        cmocka_unit_test(two_outputs_share_only_a_stream),
        cmocka_unit_test(a_descriptor_is_appended_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
