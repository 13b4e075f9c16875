#include "cli/inspect/callgrind.h"

#include <inttypes.h>

#include "io/json_members.h"
#include "workloads/source_text.h"

static void write_costs(sink_t *sink, const json_t *cost) {
    static const char *const EVENTS[] = {"cycles", "instructions", "transfers", "tlb_misses",
                                         "bytes",  "objects",      "boxes"};
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        sink_printf(sink, " %" PRIu64, count_at(cost, EVENTS[i]));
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
               has(line, "file") ? source_path(&options->run, text_at(line, "file")) : "???");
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
            sink_printf(sink, "calls=%" PRIu64 " %u\n%u", count_at(call, "count"),
                        number_at(call, "line"), number_at(line, "line"));
            write_costs(sink, call);
        }
    }
}
