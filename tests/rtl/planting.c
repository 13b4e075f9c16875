#include "tests/rtl/planting.h"

#include "tests/rtl/designs.h"

enum { SEEDS = 3, MOST_LINES = 20 };

static const char *const level_names[] = {"results", "transfers", "cycles"};

typedef struct {
    subject_t subject;
    const char *planted; /* the folder of the copy */
    const char *choice;  /* the file that names its active bug */
    unsigned caught, unseen, failures;
    unsigned most_lines;
    int64_t latest_cycle, longest_microseconds;
} campaign_t;

/* ---- The copy with the bugs ---- */

static void plant(GString *text, const char *original, const bug_t *bug, size_t number) {
    const char *site = strstr(original, bug->site);
    if (!site || strstr(site + 1, bug->site))
        fail_msg("the design should have \"%s\" once", bug->site);
    const char *start = site + strlen(bug->site);
    g_autofree char *right = g_strdup_printf("(%.*s)", (int)strcspn(start, ";"), start);
    g_autoptr(GString) wrong = g_string_new(bug->wrong);
    g_string_replace(wrong, "@", right, 0);
    g_autofree char *choice =
        g_strdup_printf("%sbug == %zu ? (%s) : ", bug->site, number, wrong->str);
    assert_int_equal(g_string_replace(text, bug->site, choice, 0), 1);
}

static void write_planted_copy(const campaign_t *campaign, const bug_t *bugs, size_t count) {
    g_autofree char *original = read_text(campaign->subject.path);
    g_autoptr(GString) text = g_string_new(original);
    for (size_t i = 0; i < count; i++)
        plant(text, original, &bugs[i], i + 1);
    g_autofree char *reader =
        g_strdup_printf("\n);\n  integer bug, choice;\n  reg [31:0] mask;\n  initial begin\n"
                        "    choice = $fopen(\"%s\", \"r\");\n"
                        "    if ($fscanf(choice, \"%%d %%h\", bug, mask) != 2) $finish;\n"
                        "    $fclose(choice);\n  end\n",
                        campaign->choice);
    assert_int_equal(g_string_replace(text, "\n);\n", reader, 0), 1);
    g_autofree char *name = g_path_get_basename(campaign->subject.path);
    design_put(campaign->planted, name, text->str);
}

static void choose(const campaign_t *campaign, size_t number, uint32_t mask) {
    g_autofree char *text = g_strdup_printf("%zu %x\n", number, mask);
    assert_true(g_file_set_contents_full(campaign->choice, text, -1, 0, 0666, NULL));
}

/* ---- The runs ---- */

static outcome_t compare(const campaign_t *campaign, const char *design, const char *workload,
                         seen_at_t level, int seed) {
    g_autofree char *line = g_strdup_printf("compare %s %s --match %s --seed %d --rtl", workload,
                                            campaign->subject.machine, level_names[level], seed);
    return tenpin_with(line, design);
}

/* A campaign goes on after a failure, so that one run names every bug that escapes. */
static bool expect(campaign_t *campaign, bool holds, const char *bug, const char *otherwise,
                   const char *detail) {
    if (!holds) {
        print_error("%s: %s\n%s\n", bug, otherwise, detail);
        campaign->failures++;
    }
    return holds;
}

static void check_script(campaign_t *campaign, const char *name, const char *script,
                         seen_at_t level, int seed) {
    g_autofree char *text = read_text(script);
    unsigned lines = 0;
    for (const char *each = text; *each; each++)
        lines += *each == '\n';
    campaign->most_lines = MAX(campaign->most_lines, lines);
    expect(campaign, lines <= MOST_LINES, name, "the script is too long", text);
    g_auto(outcome_t) buggy = compare(campaign, campaign->planted, script, level, seed);
    expect(campaign, buggy.status == 1 && strstr(buggy.err, "mismatch"), name,
           "the script does not repeat it", text);
    g_auto(outcome_t) correct = compare(campaign, campaign->subject.path, script, level, seed);
    expect(campaign, correct.status == 0, name, "the correct design fails the script", correct.err);
}

static void check_caught(campaign_t *campaign, const bug_t *bug, const char *label, int seed) {
    static const char difference[] = "differs from the model at cycle ";
    g_autofree char *name = g_strdup_printf("%s, seed %d", label, seed);
    const char *script = scratch_path("short.mem");
    g_autofree char *workload = g_strdup_printf("--random 1M --shrink %s", script);
    int64_t start = g_get_monotonic_time();
    g_auto(outcome_t) run = compare(campaign, campaign->planted, workload, bug->level, seed);
    int64_t taken = g_get_monotonic_time() - start;
    const char *report = strstr(run.err, difference);
    if (!expect(campaign, run.status == 1 && report, name, "not caught", run.err) || !report)
        return;
    int64_t cycle = g_ascii_strtoll(report + strlen(difference), NULL, 10);
    campaign->latest_cycle = MAX(campaign->latest_cycle, cycle);
    campaign->longest_microseconds = MAX(campaign->longest_microseconds, taken);
    expect(campaign, !bug->said || strstr(report, bug->said), name, "the wrong report", report);
    if (expect(campaign, g_file_test(script, G_FILE_TEST_EXISTS), name, "no script", run.err))
        check_script(campaign, name, script, bug->level, seed);
}

static void check_bug(campaign_t *campaign, const bug_t *bug, const char *name) {
    assert_true((bug->level != AT_RESULTS) == (bug->reason != NULL));
    if (bug->level != AT_RESULTS) {
        seen_at_t looser = MIN(bug->level - 1, campaign->subject.strictest);
        const char *workload = bug->level == AT_NO_LEVEL ? "--random 1M" : "--random 100K";
        g_auto(outcome_t) run = compare(campaign, campaign->planted, workload, looser, 1);
        expect(campaign, run.status == 0, name, "a looser level sees it", run.err);
    }
    if (bug->level == AT_NO_LEVEL) {
        campaign->unseen++;
        return;
    }
    unsigned failures = campaign->failures;
    for (int seed = 1; seed <= SEEDS; seed++)
        check_caught(campaign, bug, name, seed);
    campaign->caught += campaign->failures == failures;
}

void assert_bugs_caught(subject_t subject, const bug_t *bugs, size_t count) {
    campaign_t campaign = {subject, design_folder(), .choice = scratch_path("bug")};
    write_planted_copy(&campaign, bugs, count);
    choose(&campaign, 0, 0);
    g_auto(outcome_t) clean =
        compare(&campaign, campaign.planted, "--random 1M", subject.strictest, 1);
    assert_status(clean, 0);
    for (size_t i = 0; i < count; i++) {
        if (!bugs[i].bits) {
            choose(&campaign, i + 1, 0);
            check_bug(&campaign, &bugs[i], bugs[i].name);
        }
        for (int bit = -1; (bit = g_bit_nth_lsf(bugs[i].bits, bit)) >= 0;) {
            g_autofree char *name = g_strdup_printf("%s, bit %d", bugs[i].name, bit);
            choose(&campaign, i + 1, 1u << bit);
            check_bug(&campaign, &bugs[i], name);
        }
    }
    print_message("%u caught, the latest at cycle %" G_GINT64_FORMAT "; %u that no level can see; "
                  "scripts of up to %u lines, found in up to %.1f s\n",
                  campaign.caught, campaign.latest_cycle, campaign.unseen, campaign.most_lines,
                  (double)campaign.longest_microseconds / 1e6);
    assert_int_equal(campaign.failures, 0);
}
