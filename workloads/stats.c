#include "workloads/stats.h"

#include <inttypes.h>
#include <stdio.h>

#include "io/quantity.h"

enum { LABEL_WIDTH = 14, MEMBERS_ON_A_LINE = 4 };

void stats_set(json_t *stats, const char *group, const char *name, uint64_t value) {
    if (!json_object_get(stats, group))
        json_object_set_new(stats, group, json_object());
    json_object_set_new(json_object_get(stats, group), name, json_integer((json_int_t)value));
}

json_t *stats_of_machine(const machine_t *machine) {
    machine_stats_t counts = machine_stats(machine);
    json_t *stats = json_pack("{sI sI}", "cycles", (json_int_t)counts.cycles, "instructions",
                              (json_int_t)counts.instructions);
    stats_set(stats, "bus", "reads", counts.bus_reads);
    stats_set(stats, "bus", "writes", counts.bus_writes);
    stats_set(stats, "tlb", "hits", counts.tlb_hits);
    stats_set(stats, "tlb", "misses", counts.tlb_misses);
    stats_set(stats, "paging", "faults", counts.page_faults);
    stats_set(stats, "paging", "swap_ins", counts.swap_ins);
    stats_set(stats, "paging", "swap_outs", counts.swap_outs);
    stats_set(stats, "chips", "total", counts.chips_total);
    stats_set(stats, "chips", "touched", counts.chips_touched);
    stats_set(stats, "heap", "allocated_bytes", 0);
    stats_set(stats, "heap", "objects", 0);
    stats_set(stats, "heap", "boxes", 0);
    json_object_set_new(stats, "gc", json_pack("{s[iii]}", "collections", 0, 0, 0));
    json_object_set_new(stats, "compiler", json_string("none"));
    return stats;
}

void stats_set_start(json_t *stats, start_t start) {
    /* Many readers would round a larger number, so its digits go in a string. */
    json_object_set_new(stats, "seed",
                        start.seed <= MOST_FRESH_SEED ? json_integer((json_int_t)start.seed)
                                                      : json_sprintf("%" PRIu64, start.seed));
    json_object_set_new(stats, "start_time", json_string(start_time_format(start.time).text));
}

bool stats_write(const json_t *stats, sink_t *sink, GError **error) {
    g_autofree char *text = json_dumps(stats, JSON_INDENT(2));
    sink_printf(sink, "%s\n", text);
    return sink_commit(sink, error);
}

static void append_value(GString *line, json_t *value) {
    const char *name = NULL;
    json_t *member = NULL;
    size_t index = 0;
    if (json_is_integer(value))
        append_grouped(line, (uint64_t)json_integer_value(value));
    if (json_is_string(value))
        g_string_append(line, json_string_value(value));
    json_array_foreach(value, index, member) {
        g_string_append(line, index ? " / " : "");
        append_value(line, member);
    }
    index = 0;
    json_object_foreach(value, name, member) {
        if (json_object_size(value) > MEMBERS_ON_A_LINE && index)
            g_string_append_printf(line, "\n%*s", LABEL_WIDTH, "");
        else if (index)
            g_string_append(line, ", ");
        index++;
        append_value(line, member);
        g_autofree char *words = g_strdelimit(g_strdup(name), "_", ' ');
        g_string_append_printf(line, " %s", words);
    }
}

void stats_print(json_t *stats) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(stats, name, value) {
        g_autoptr(GString) line = g_string_new(NULL);
        if (!strcmp(name, "seed") && json_is_integer(value)) /* to be copied, so not grouped */
            g_string_printf(line, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else
            append_value(line, value);
        fprintf(stderr, "%-*s%s\n", LABEL_WIDTH, name, line->str);
    }
}
