/* cli/inspect/print_profile.c: the profile, by line and by type. */
#include "cli/inspect/print.h"

static void print_cost(sheet_t *sheet, const json_t *cost, const char *name, const char *source) {
    sheet_row(sheet, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s", sheet_count(sheet, cost, "cycles"),
              sheet_count(sheet, cost, "transfers"), sheet_count(sheet, cost, "tlb_misses"),
              sheet_count(sheet, cost, "bytes"), sheet_count(sheet, cost, "library_bytes"),
              sheet_count(sheet, cost, "objects"), sheet_count(sheet, cost, "boxes"),
              if_has(cost, "runs", sheet_count(sheet, cost, "runs")), name, source);
}

static void print_lines(sheet_t *sheet, const json_t *report) {
    sheet_table(sheet, "rrrrrrrr");
    sheet_row(sheet, "Profile by line. A line's figures include the library's work for it.");
    sheet_row(sheet,
              "cycles\ttransfers\tTLB misses\tbytes\tby library\tobjects\tboxes\truns\tline\t");
    size_t left_out = 0;
    FOR_EACH (line, json_object_get(report, "lines")) {
        /* A cheap line that allocates is still of interest. */
        if (line_index <
            sheet_limit(sheet, number_at(line, "objects") ? 3 * USUAL_ROWS : USUAL_ROWS))
            print_cost(sheet, line,
                       has(line, "file") ? sheet_place(sheet, line) : text_at(line, "method"),
                       sheet_source(sheet, line));
        else
            left_out++;
    }
    sheet_left_out(sheet, left_out, "lines");
    print_cost(sheet, json_object_get(report, "start_up"), "start-up", "");
    print_cost(sheet, json_object_get(report, "elsewhere"), "elsewhere", "");
    print_cost(sheet, json_object_get(report, "total"), "total", "");
}

static void print_types(sheet_t *sheet, const json_t *types) {
    bool has_traffic = has(json_array_get(types, 0), "transfers");
    sheet_table(sheet, "rrrrr");
    sheet_row(sheet, "Profile by type, without start-up.");
    sheet_row(sheet, "%s\tbytes\tobjects\ttype",
              has_traffic ? "cycles\ttransfers\tTLB misses" : "\t\t");
    size_t left_out = 0;
    FOR_EACH (type, types) {
        if (!number_at(type, "objects") && !number_at(type, "transfers"))
            continue;
        if (sheet_shows_row(sheet, types, type_index))
            sheet_row(sheet, "%s\t%s\t%s\t%s\t%s\t%s%s",
                      if_has(type, "cycles", sheet_count(sheet, type, "cycles")),
                      if_has(type, "cycles", sheet_count(sheet, type, "transfers")),
                      if_has(type, "cycles", sheet_count(sheet, type, "tlb_misses")),
                      sheet_count(sheet, type, "bytes"), sheet_count(sheet, type, "objects"),
                      text_at(type, "type"), if_has(type, "box", " (boxed)"));
        else
            left_out++;
    }
    sheet_left_out(sheet, left_out, "types");
}

void print_profile(sheet_t *sheet, const json_t *report) {
    print_lines(sheet, report);
    print_types(sheet, json_object_get(report, "types"));
}
