/* cli/check.c: `tenpin check`. */
#include <inttypes.h>

#include "cli/commands.h"
#include "io/file.h"
#include "io/status.h"
#include "waveforms/capture_check.h"
#include "waveforms/part_file.h"
#include "waveforms/pin_text.h"
#include "workloads/stats.h"

enum { MOST_SHOWN = 50 };

/* The reads whose data could not be checked: their key in --stats, and their words. */
static const struct {
    read_outcome_t outcome;
    const char *key, *why;
} UNCHECKED[] = {
    {READ_UNKNOWN_CELL, "unknown_cell", "of a cell that was not written before, or was spoiled"},
    {READ_UNKNOWN_D, "unknown_data", "ended just as the data was due, with X still on D"},
    {READ_NO_ADDRESS, "unknown_address", "with X or Z on A"},
    {READ_TOO_SHORT, "too_short", "too short for the data to come"},
    {READ_BESIDE_WRITE, "beside_write", "just before or after a write, with RD held on"},
    {READ_CUT_OFF, "cut_off", "cut off where the capture stops"},
    {READ_DOUBTFUL, "doubtful", "with other data, within the tolerance of when it was due"},
};

typedef struct {
    const char *path;
    capture_shape_t shape;
    uint64_t findings;
    check_counts_t counts;
    uint64_t reads, checked_reads, violations;
} report_t;

static void on_finding(void *context, const capture_moment_t *moment, uint32_t chip,
                       const char *text) {
    report_t *report = context;
    if (report->findings++ >= MOST_SHOWN)
        return;
    g_autofree char *where =
        report->shape.is_bus ? g_strdup_printf(" on chip %u", chip) : g_strdup("");
    say("%s:%" PRIu64 ": at %s ns%s: %s", report->path, moment->line,
        nanoseconds_text(moment->time).text, where, text);
}

static bool choose_rules(const options_t *options, check_rules_t *rules, GError **error) {
    /* With neither timing nor a part, all that is known is that it is a usual SRAM. */
    part_t part = options->data_only ? (part_t){.write_wins = true} : datasheet_part();
    if (options->part && !part_load(options->part, &part, error))
        return false;
    part.slack = options->data_only ? UINT64_MAX : options->tolerance;
    *rules = (check_rules_t){part, options->tolerance};
    return true;
}

static void add_up(report_t *report) {
    const check_counts_t *counts = &report->counts;
    for (read_outcome_t outcome = 0; outcome < READ_OUTCOMES; outcome++)
        report->reads += counts->reads[outcome];
    report->checked_reads = counts->reads[READ_RIGHT] + counts->reads[READ_WRONG];
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        report->violations += counts->violations[rule];
}

static void say_unchecked(const report_t *report) {
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(UNCHECKED); i++)
        if (report->counts.reads[UNCHECKED[i].outcome])
            g_string_append_printf(reasons, "%s%" PRIu64 " %s", reasons->len ? "; " : "",
                                   report->counts.reads[UNCHECKED[i].outcome], UNCHECKED[i].why);
    if (reasons->len)
        say("the data of %" PRIu64 " of %" PRIu64 " reads could not be checked: %s",
            report->reads - report->checked_reads, report->reads, reasons->str);
}

/* Says why there is no verdict, if so. Finding no fault means nothing if nothing was looked at. */
static bool lacks_verdict(const report_t *report, const options_t *options) {
    const uint64_t *reads = report->counts.reads;
    uint64_t sampled = report->reads - reads[READ_CUT_OFF] - reads[READ_TOO_SHORT];
    bool is_idle = report->reads == reads[READ_CUT_OFF] && report->counts.writes == 0;
    if (is_idle && report->shape.is_bus && options->chip != NO_NUMBER)
        say("%s has no read or write of chip %" PRIu64, report->path, options->chip);
    else if (is_idle)
        say("%s has no read or write to check: RD, WR and CS must be active high or mapped with ~, "
            "and the chip needs VCC at 1 and GND at 0",
            report->path);
    else if (reads[READ_DOUBTFUL])
        say("%s is sampled too slowly to tell whether its doubtful data is wrong or only late",
            report->path);
    else if (!report->checked_reads && (options->data_only || (!sampled && reads[READ_TOO_SHORT])))
        say("%s has no read whose data can be checked", report->path);
    else
        return false;
    return true;
}

static int give_verdict(const report_t *report, const capture_t *capture,
                        const options_t *options) {
    const uint64_t *reads = report->counts.reads;
    if (report->findings > MOST_SHOWN)
        say("... and %" PRIu64 " more", report->findings - MOST_SHOWN);
    if (report->findings && !report->shape.is_bus) {
        g_autofree char *map = capture_describe_map(capture);
        say("the pins were taken as %s; --map can name others", map);
    }
    if (report->violations && !report->shape.is_bus && !options->part && !options->data_only)
        say("the rules were those of the 1KB chip; --part gives another SRAM's");
    if (reads[READ_WRONG] && options->data_only && !options->part && !options->tolerance)
        say("even the shortest read was compared; --part or --tolerance says which are too short");
    say_unchecked(report);
    bool differs = report->violations || reads[READ_WRONG];
    if (!differs && lacks_verdict(report, options))
        return STATUS_CANNOT;
    say("%s %s%s: %" PRIu64 " writes, %" PRIu64 " reads (%" PRIu64 " with no known value), %" PRIu64
        " wrong, %" PRIu64 " violations",
        report->path, differs ? "differs from the model" : "agrees with the model",
        options->data_only ? ", with no check of timing" : "", report->counts.writes, report->reads,
        reads[READ_UNKNOWN_CELL] + reads[READ_UNKNOWN_D], reads[READ_WRONG], report->violations);
    return differs ? STATUS_DIFFERENCE : STATUS_OK;
}

static bool write_stats(const report_t *report, int status, sink_t *sink, GError **error) {
    const check_counts_t *counts = &report->counts;
    json_auto_t *stats = json_pack(
        "{ss si si sI sI sI sI sI sI}", "verdict",
        status == STATUS_OK           ? "agrees"
        : status == STATUS_DIFFERENCE ? "differs"
                                      : "none",
        "address_bits", (int)report->shape.address_bits, "data_bits", (int)report->shape.data_bits,
        "writes", (json_int_t)counts->writes, "reads", (json_int_t)report->reads, "checked_reads",
        (json_int_t)report->checked_reads, "unchecked_reads",
        (json_int_t)(report->reads - report->checked_reads), "wrong_reads",
        (json_int_t)counts->reads[READ_WRONG], "violations", (json_int_t)report->violations);
    for (size_t i = 0; i < G_N_ELEMENTS(UNCHECKED); i++)
        stats_set(stats, "unchecked", UNCHECKED[i].key, counts->reads[UNCHECKED[i].outcome]);
    for (rule_t rule = 0; rule < RULE_COUNT; rule++) {
        const rule_info_t *info = &datasheet[rule];
        g_autofree char *words = g_strdelimit(g_ascii_strdown(info->name, -1), " ", '_');
        stats_set(stats, "rules", info->symbol ? info->symbol : words, counts->violations[rule]);
    }
    return stats_write(stats, sink, error);
}

int command_check(const options_t *options) {
    const char *path = options->run.files[0];
    if (has_extension(path, ".fst")) {
        say("check reads VCD; for FST, use: fst2vcd FILE.fst | tenpin check -");
        return STATUS_CANNOT;
    }
    g_autoptr(GError) error = NULL;
    report_t report = {0};
    check_config_t config = {
        .chip = options->chip == NO_NUMBER ? EVERY_CHIP : (uint32_t)options->chip,
        .report = on_finding,
        .context = &report,
    };
    if (!choose_rules(options, &config.rules, &error))
        return cannot(error);
    g_autoptr(capture_t) capture = capture_open(path, options->maps, options->timescale, &error);
    g_autoptr(sink_t) stats =
        capture && options->run.stats ? sink_open(options->run.stats, &error) : NULL;
    if (error)
        return cannot(error);
    report.path = capture_name(capture);
    report.shape = capture_shape(capture);
    if (capture_is_rescaled(capture))
        say("%s: a tick is taken as %s, in place of the file's own $timescale", report.path,
            options->timescale);
    if (!capture_check(capture, &config, &report.counts, &error))
        return cannot(error);
    add_up(&report);
    int status = give_verdict(&report, capture, options);
    return !stats || write_stats(&report, status, stats, &error) ? status : cannot(error);
}
