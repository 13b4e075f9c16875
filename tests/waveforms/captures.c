#include "tests/waveforms/captures.h"

void assert_verdicts(const capture_case_t *cases, size_t count) {
    for (const capture_case_t *one = cases; one < cases + count; one++) {
        g_auto(GStrv) options = g_strsplit(one->options, " ", 0);
        const char *argv[16] = {tenpin_path(), "check", scratch_file("c.vcd", one->text)};
        assert_true(g_strv_length(options) < G_N_ELEMENTS(argv) - 3);
        for (size_t i = 0; options[i]; i++)
            argv[3 + i] = options[i];
        g_auto(outcome_t) run = spawn(NULL, argv);
        if (run.status != one->status || !strstr(run.err, one->message))
            fail_msg("case %td: expected status %d and \"%s\", but got %d and:\n%s", one - cases,
                     one->status, one->message, run.status, run.err);
    }
}
