/* cli/check.c: `tenpin check`. */
#include <inttypes.h>

#include "cli/commands.h"
#include "cli/status.h"
#include "waveforms/capture_check.h"
#include "waveforms/io/file.h"
#include "waveforms/pin_text.h"

enum { MOST_SHOWN = 50 };

typedef struct {
    const char *path;
    bool is_bus;
    uint64_t findings;
} report_t;

static void on_finding(void *context, const capture_moment_t *moment, uint32_t chip,
                       const char *text) {
    report_t *report = context;
    if (report->findings++ >= MOST_SHOWN)
        return;
    g_autofree char *where = report->is_bus ? g_strdup_printf(" on chip %u", chip) : g_strdup("");
    say("%s:%" PRIu64 ": at %s ns%s: %s", report->path, moment->line,
        nanoseconds_text(moment->time).text, where, text);
}

int command_check(const options_t *options) {
    const char *path = options->files[0];
    if (has_extension(path, ".fst")) {
        say("check reads VCD; for FST, use: fst2vcd FILE.fst | tenpin check -");
        return STATUS_CANNOT;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(capture_t) capture = capture_open(path, options->maps, &error);
    if (!capture)
        return cannot(error);
    path = capture_name(capture);
    report_t report = {path, capture_is_bus(capture), 0};
    uint32_t chip = options->chip == NO_NUMBER ? EVERY_CHIP : (uint32_t)options->chip;
    check_counts_t counts;
    if (!capture_check(capture, chip, on_finding, &report, &counts, &error))
        return cannot(error);

    if (report.findings > MOST_SHOWN)
        say("... and %" PRIu64 " more", report.findings - MOST_SHOWN);
    if (report.findings && !report.is_bus) {
        g_autofree char *map = capture_describe_map(capture);
        say("the pins were taken as %s; --map can name others", map);
    }
    if (report.findings + counts.reads + counts.writes == 0) {
        if (report.is_bus && chip != EVERY_CHIP)
            say("%s has no read or write of chip %u", path, chip);
        else
            say("%s has no read or write to check: RD, WR and CS must be active high or mapped "
                "with ~, and the chip needs VCC at 1 and GND at 0",
                path);
        return STATUS_CANNOT;
    }
    say("%s %s: %" PRIu64 " writes, %" PRIu64 " reads (%" PRIu64 " with no known value), %" PRIu64
        " wrong, %" PRIu64 " violations",
        path, report.findings ? "differs from the model" : "agrees with the model", counts.writes,
        counts.reads, counts.unknown_reads, counts.wrong_reads, counts.violations);
    return report.findings ? STATUS_DIFFERENCE : STATUS_OK;
}
