/* Text reads the same however it was saved, and wherever the reader's buffer happens to end. */
#include <stdio.h>

#include "io/line_reader.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

TEST(every_line_ending_reads_alike) {
    static const char *const endings[] = {"\n", "\r\n", "\r", " \t\r\n"};
    enum { LINES = 200000 };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autoptr(GString) text = g_string_new("\xEF\xBB\xBF");
        for (int line = 1; line < LINES; line += 2)
            g_string_append_printf(text, "\t%d%s%s", line, endings[i], endings[i]);
        g_string_append_printf(text, "%d", LINES + 1);

        g_autoptr(GError) error = NULL;
        g_autoptr(line_reader_t) reader = line_reader_open(scratch_file("text", text->str), &error);
        int count = 0;
        for (const char *line; (line = line_reader_next(reader, &error)); count++) {
            char expected[24];
            snprintf(expected, sizeof expected, "%d", 2 * count + 1);
            assert_string_equal(line, expected);
            assert_int_equal(line_reader_line(reader), 2 * count + 1);
        }
        assert_null(error);
        assert_int_equal(count, LINES / 2 + 1);
    }
}

static void assert_refused(const char *bytes, size_t size, const char *message) {
    const char *path = scratch_path("bad");
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(line_reader_t) reader = line_reader_open(path, &error);
    while (line_reader_next(reader, &error))
        continue;
    assert_non_null(error);
    assert_contains(error->message, message);
}

TEST(what_is_not_text_is_refused) {
    assert_refused("\xFF\xFEr\0 \0", 6, "bad:1: this is not UTF-8");
    assert_refused("a\nb\nc\0d\n", 8, "bad:3: this is not UTF-8");
    g_autofree char *endless = g_strnfill(3 * LINE_MAX_BYTES, 'a');
    endless[1] = '\n';
    assert_refused(endless, strlen(endless), "bad:2: the line is longer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_ending_reads_alike),
        cmocka_unit_test(what_is_not_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
