/* cli/inspect_profile.c: the profile, for a person and for KCachegrind. */
#include "cli/inspect.h"

enum { USUAL_LINES = 20 };

static void print_cost(page_t *page, const json_t *cost, const char *name, const char *source) {
    page_row(page, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s", page_count(page, cost, "cycles"),
             page_count(page, cost, "transfers"), page_count(page, cost, "tlb_misses"),
             page_count(page, cost, "bytes"), page_count(page, cost, "objects"),
             page_count(page, cost, "boxes"), if_has(cost, "runs", page_count(page, cost, "runs")),
             name, source);
}

static void print_lines(page_t *page, const json_t *report) {
    page_table(page, "rrrrrrr");
    page_row(page, "Profile by line. A line's figures include the library's work for it.");
    page_row(page, "cycles\ttransfers\tTLB misses\tbytes\tobjects\tboxes\truns\tline\t");
    size_t left_out = 0;
    FOR_EACH (line, json_object_get(report, "lines")) {
        /* A cheap line that allocates is still of interest. */
        if (line_index <
            page_limit(page, number_at(line, "objects") ? 3 * USUAL_LINES : USUAL_LINES))
            print_cost(page, line,
                       has(line, "file") ? page_place(page, line) : text_at(line, "method"),
                       page_source(page, line));
        else
            left_out++;
    }
    print_left_out(page, left_out, "lines");
    print_cost(page, json_object_get(report, "start_up"), "start-up", "");
    print_cost(page, json_object_get(report, "elsewhere"), "elsewhere", "");
    print_cost(page, json_object_get(report, "total"), "total", "");
}

static void print_types(page_t *page, const json_t *types) {
    bool has_traffic = has(json_array_get(types, 0), "transfers");
    page_table(page, "rrrrr");
    page_row(page, "Profile by type, without start-up.");
    page_row(page, "%s\tbytes\tobjects\ttype",
             has_traffic ? "cycles\ttransfers\tTLB misses" : "\t\t");
    size_t left_out = 0;
    FOR_EACH (type, types) {
        if (!number_at(type, "objects") && !number_at(type, "transfers"))
            continue;
        if (shows_row(page, types, type_index))
            page_row(page, "%s\t%s\t%s\t%s\t%s\t%s%s",
                     if_has(type, "cycles", page_count(page, type, "cycles")),
                     if_has(type, "cycles", page_count(page, type, "transfers")),
                     if_has(type, "cycles", page_count(page, type, "tlb_misses")),
                     page_count(page, type, "bytes"), page_count(page, type, "objects"),
                     text_at(type, "type"), if_has(type, "box", " (boxed)"));
        else
            left_out++;
    }
    print_left_out(page, left_out, "types");
}

void print_profile(page_t *page, const json_t *report) {
    print_lines(page, report);
    print_types(page, json_object_get(report, "types"));
}

/* ---- The Callgrind format: chapter 3 of Valgrind's technical documentation ---- */

static void write_costs(sink_t *sink, const json_t *cost) {
    static const char *const EVENTS[] = {"cycles", "instructions", "transfers", "tlb_misses",
                                         "bytes",  "objects",      "boxes"};
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        sink_printf(sink, " %" JSON_INTEGER_FORMAT,
                    json_integer_value(json_object_get(cost, EVENTS[i])));
    sink_puts(sink, "\n");
}

/* A name ends at a newline, and one that starts with a bracket would be read as an abbreviation. */
static void write_name(sink_t *sink, const char *key, const char *name) {
    g_autofree char *plain = g_strdelimit(g_strdup(name), "\r\n", ' ');
    sink_printf(sink, "%s=%s", key, *plain == '(' ? "./" : "");
    sink_puts(sink, plain);
    sink_puts(sink, "\n");
}

static void write_function(sink_t *sink, const json_t *line, const options_t *options,
                           bool called) {
    write_name(sink, called ? "cfi" : "fl",
               has(line, "file") ? source_path(options, text_at(line, "file")) : "???");
    write_name(sink, called ? "cfn" : "fn", text_at(line, "method"));
}

void write_callgrind(sink_t *sink, const json_t *profile, const options_t *options) {
    sink_puts(sink, "# callgrind format\nversion: 1\ncreator: tenpin\n");
    sink_puts(sink,
              "events: Cycles Instructions Transfers TLBMisses Bytes Objects Boxes\nsummary:");
    write_costs(sink, json_object_get(profile, "total"));
    sink_puts(sink, "\nfl=???\nfn=start-up\n0");
    write_costs(sink, json_object_get(profile, "start_up"));
    sink_puts(sink, "fn=elsewhere\n0");
    write_costs(sink, json_object_get(profile, "elsewhere"));
    FOR_EACH (line, json_object_get(profile, "lines")) {
        write_function(sink, line, options, false);
        sink_printf(sink, "%u", number_at(line, "line"));
        write_costs(sink, line);
        FOR_EACH (call, json_object_get(line, "calls")) {
            write_function(sink, call, options, true);
            sink_printf(sink, "calls=%" JSON_INTEGER_FORMAT " %u\n%u",
                        json_integer_value(json_object_get(call, "count")), number_at(call, "line"),
                        number_at(line, "line"));
            write_costs(sink, call);
        }
    }
}
