/* cli/inspect/print_lists.c: the reports that are lists. */
#include "cli/inspect/print.h"
#include "mmu/paging.h"

static void print_census(sheet_t *sheet, const json_t *row, const char *name, const char *note) {
    sheet_row(sheet, "%s\t%s\t%s\t%s\t%s%s", sheet_count(sheet, row, "objects"),
              sheet_count(sheet, row, "bytes"), sheet_count(sheet, row, "live_objects"),
              sheet_count(sheet, row, "live_bytes"), name, note);
}

void print_heap(sheet_t *sheet, const json_t *report) {
    static const char *const PARTS[] = {"generation 0", "generation 1", "generation 2",
                                        "large objects and statics"};
    sheet_table(sheet, "rrrr");
    sheet_row(sheet, "The heap. What is not live is garbage that has yet to be collected.");
    sheet_row(sheet, "objects\tbytes\tlive\tlive bytes\t");
    print_census(sheet, report, "in all", "");
    FOR_EACH (part, json_object_get(report, "generations")) {
        g_autofree char *range =
            g_strdup_printf(", 0x%08x to 0x%08x", number_at(part, "start"), number_at(part, "end"));
        print_census(sheet, part, PARTS[part_index], number_at(part, "objects") ? range : "");
    }
    sheet_row(sheet, "By type:");
    const json_t *types = json_object_get(report, "types");
    size_t left_out = 0;
    FOR_EACH (type, types) {
        if (sheet_shows_row(sheet, types, type_index))
            print_census(sheet, type, text_at(type, "type"), if_has(type, "box", " (boxed)"));
        else
            left_out++;
    }
    sheet_left_out(sheet, left_out, "types");
}

static void print_path(sheet_t *sheet, const json_t *report) {
    const json_t *root = json_object_get(report, "root");
    const json_t *path = json_object_get(report, "path");
    sheet_row(sheet, "The object at 0x%08x %s", number_at(report, "object"),
              root ? "is alive because of:" : "is garbage: no root leads to it.");
    FOR_EACH (link, path) {
        if (has(report, "left_out") && link_index == json_array_size(path) / 2)
            sheet_row(sheet, "... %s more links ...", sheet_count(sheet, report, "left_out"));
        sheet_row(sheet, "%s%s%s\t-> 0x%08x\t%s", link_index ? "  " : text_at(root, "kind"),
                  link_index ? "" : " ", link_index ? text_at(link, "via") : text_at(root, "name"),
                  number_at(link, "address"), text_at(link, "type"));
    }
}

void print_roots(sheet_t *sheet, const json_t *report) {
    sheet_table(sheet, "");
    if (!has(report, "roots")) {
        print_path(sheet, report);
        return;
    }
    sheet_row(sheet, "Roots:");
    size_t left_out = 0;
    FOR_EACH (root, json_object_get(report, "roots")) {
        bool is_of_interest = has(root, "own") || has(root, "pinned");
        if (root_index < sheet_limit(sheet, is_of_interest ? 5 * USUAL_ROWS : 0))
            sheet_row(sheet, "%s\t%s\t-> 0x%08x\t%s%s", text_at(root, "kind"),
                      text_at(root, "name"), number_at(root, "target"),
                      text_at(root, "target_type"), if_has(root, "pinned", " (pinned)"));
        else
            left_out++;
    }
    sheet_left_out(sheet, left_out, "roots");
}

static const char *count_or_nothing(sheet_t *sheet, const json_t *object, const char *key) {
    return has(object, key) ? sheet_count(sheet, object, key) : "-";
}

void print_locks(sheet_t *sheet, const json_t *report) {
    sheet_table(sheet, "llllrrr");
    if (!json_array_size(report)) {
        sheet_row(sheet, "No object's header holds a lock, a hash code or a sync block.");
        return;
    }
    sheet_row(sheet, "Headers that are in use. Owners and waiters are threads.");
    sheet_row(sheet, "object\ttype\theader\t\thash\towner\tentries\twant the lock\tawait a pulse");
    size_t left_out = 0;
    FOR_EACH (lock, report) {
        g_autofree char *hash = g_strdup_printf("%u", number_at(lock, "hash"));
        if (has(lock, "owner") || lock_index < sheet_limit(sheet, USUAL_ROWS))
            sheet_row(sheet, "0x%08x\t%s\t0x%08x\t%s\t%s\t%s\t%s\t%s\t%s",
                      number_at(lock, "object"), text_at(lock, "type"), number_at(lock, "header"),
                      text_at(lock, "state"), has(lock, "hash") ? hash : "-",
                      count_or_nothing(sheet, lock, "owner"),
                      count_or_nothing(sheet, lock, "entries"),
                      sheet_join(sheet, json_object_get(lock, "entering")),
                      sheet_join(sheet, json_object_get(lock, "waiting")));
        else
            left_out++;
    }
    sheet_left_out(sheet, left_out, "objects");
}

static void print_region(sheet_t *sheet, const json_t *region) {
    uint32_t last = number_at(region, "end") - 1;
    g_autofree char *size = g_format_size_full((uint64_t)last - number_at(region, "start") + 1,
                                               G_FORMAT_SIZE_IEC_UNITS);
    bool is_used = strcmp(text_at(region, "from"), "nothing") != 0;
    sheet_row(sheet, "0x%08x\t0x%08x\t%s\t%s%s%s\t%s\t%s\t%s\t%s", number_at(region, "start"), last,
              size, text_at(region, "name"), if_has(region, "grows", ", grows "),
              text_at(region, "grows"), is_used ? text_at(region, "from") : "",
              is_used ? sheet_count(sheet, region, "in_chips") : "",
              is_used ? sheet_count(sheet, region, "in_swap") : "",
              is_used ? sheet_count(sheet, region, "on_demand") : "");
    const json_t *runs = json_object_get(region, "runs");
    for (size_t i = json_array_size(runs); i-- > 0;) {
        const json_t *run = json_array_get(runs, i);
        g_autofree char *frame = g_strdup_printf(", frame 0x%05x", number_at(run, "frame"));
        sheet_row(sheet, "0x%08x\t0x%08x\t\t  %s%s", number_at(run, "start"),
                  number_at(run, "start") + number_at(run, "pages") * PAGE_BYTES - 1,
                  text_at(run, "state"), if_has(run, "frame", frame));
    }
}

void print_map(sheet_t *sheet, const json_t *report) {
    sheet_table(sheet, "llrllrrr");
    sheet_row(sheet, "The address space, highest first. The last three columns count 4KB pages.");
    sheet_row(sheet, "first\tlast\tsize\tregion\tfrom\tin chips\tin swap\ton demand");
    for (size_t i = json_array_size(report); i-- > 0;)
        print_region(sheet, json_array_get(report, i));
}

static void print_cells(sheet_t *sheet, const json_t *cells) {
    sheet_table(sheet, "lrrll");
    sheet_row(sheet, "physical\tchip\tcell\tA9..A0\tbyte");
    FOR_EACH (cell, cells) {
        char pins[] = "0000000000";
        for (size_t i = 0; pins[i]; i++)
            pins[i] = (char)('0' + (number_at(cell, "a") >> (sizeof pins - 2 - i) & 1));
        sheet_row(sheet, "0x%08x\t%u\t%u\t%s\t0x%02x", number_at(cell, "physical"),
                  number_at(cell, "chip"), number_at(cell, "a"), pins, number_at(cell, "value"));
    }
}

void print_translate(sheet_t *sheet, const json_t *report) {
    sheet_table(sheet, "");
    sheet_row(sheet, "0x%08x%s%s%s%s", number_at(report, "address"), if_has(report, "holds", ": "),
              text_at(report, "holds"), if_has(report, "region", "; in "),
              text_at(report, "region"));
    sheet_row(sheet, "split\tdirectory %u, table %u, offset 0x%03x", number_at(report, "directory"),
              number_at(report, "table"), number_at(report, "offset"));
    sheet_row(sheet, "TLB\tset %u %s", number_at(report, "tlb_set"),
              has(report, "in_tlb") ? "has the page: an access would hit"
                                    : "lacks the page: an access would walk the tables");
    FOR_EACH (entry, json_object_get(report, "walk")) {
        const char *flags = sheet_join(sheet, json_object_get(entry, "flags"));
        sheet_row(sheet, "%s entry\tat physical 0x%08x, holds 0x%08x: %s", text_at(entry, "level"),
                  number_at(entry, "address"), number_at(entry, "value"),
                  *flags ? flags : "not present");
    }
    if (!has(report, "cells")) {
        sheet_row(sheet, "page\t%s, so an access would fault", text_at(report, "state"));
        return;
    }
    sheet_row(sheet, "page\tin frame 0x%05x, so the physical address is 0x%08x",
              number_at(report, "frame"), number_at(report, "physical"));
    print_cells(sheet, json_object_get(report, "cells"));
}

void print_il(sheet_t *sheet, const json_t *report) {
    FOR_EACH (method, report) {
        sheet_table(sheet, "");
        sheet_row(sheet, "%s", text_at(method, "method"));
        uint32_t shown = 0;
        FOR_EACH (instruction, json_object_get(method, "instructions")) {
            json_auto_t *place = json_pack("{s:s, s:i}", "file", text_at(method, "file"), "line",
                                           number_at(instruction, "line"));
            if (has(instruction, "starts_statement") && number_at(place, "line") != shown) {
                shown = number_at(place, "line");
                sheet_row(sheet, "  // %s  %s", sheet_place(sheet, place),
                          sheet_source(sheet, place));
            }
            sheet_row(sheet, "IL_%04x\t%s\t%s%s%s%s", number_at(instruction, "offset"),
                      text_at(instruction, "opcode"), text_at(instruction, "operand"),
                      if_has(instruction, "variable", has(instruction, "operand") ? " (" : "("),
                      text_at(instruction, "variable"), if_has(instruction, "variable", ")"));
        }
    }
}
