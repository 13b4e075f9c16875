/* workloads/pin_script.c: drives a lone chip's pins by hand. See docs/formats.md. */
#include <string.h>

#include "hw/chip.h"
#include "io/quantity.h"
#include "waveforms/pin_text.h"
#include "workloads/script.h"
#include "workloads/stats.h"
#include "workloads/workload.h"

#define LONGEST_WAIT ((picoseconds_t)1000000000000) /* a second */

typedef enum { SET, WAIT, EXPECT, EXPECT_VIOLATION } verb_t;

typedef struct {
    verb_t verb;
    uint32_t line;
    uint32_t mask; /* of the pins that it sets or expects */
    wires_t levels;
    picoseconds_t duration;
    rule_t rule; /* RULE_COUNT for any */
} pin_line_t;

typedef struct {
    violation_t violation;
    uint32_t line;
} offence_t;

typedef struct {
    workload_t base;
    GArray *steps;
    chip_t *chip;
    picoseconds_t now, length;
    wires_t outside;
    uint32_t line;
    GArray *offences; /* that no `expect violation` has claimed yet */
    uint64_t reads, writes;
    bool had_power, failed;
} pin_script_t;

/* ---- Reading ---- */

/* A number, X or Z for all the pins, or binary with X and Z among its digits. */
static bool parse_levels(const char *text, unsigned count, wires_t *levels, GError **error) {
    static const char symbols[] = "01xz";
    bool is_uniform = text[0] && !text[1] && strchr("xXzZ", text[0]);
    bool is_mixed = g_ascii_strncasecmp(text, "0b", 2) == 0 && strlen(text + 2) == count &&
                    strspn(text + 2, "01xXzZ") == count;
    uint64_t number = 0;
    if (!is_uniform && !is_mixed &&
        !quantity_parse(QUANTITY_NUMBER, text, 0, (1U << count) - 1, &number, error))
        return false;
    *levels = (wires_t){.high = (uint32_t)number};
    for (unsigned i = 0; i < count && (is_uniform || is_mixed); i++) {
        char symbol = g_ascii_tolower(is_uniform ? text[0] : text[1 + count - i]);
        *levels = wires_with(*levels, i, (logic_t)(strchr(symbols, symbol) - symbols));
    }
    return true;
}

static bool add_pins(pin_script_t *script, char **words, pin_line_t step, GError **error) {
    for (; *words; words++) {
        char *equals = strchr(*words, '=');
        if (!equals)
            return FAIL(error, "'%.40s' is not of the form PIN=LEVEL", *words);
        *equals = '\0';
        pin_group_t group = pin_group_by_name(*words);
        wires_t levels;
        if (group.count == 0)
            return FAIL(error, "'%.40s' is not one of A, A0..A9, D, D0..D7, RD, WR, VCC and GND",
                        *words);
        if (!parse_levels(equals + 1, group.count, &levels, error)) {
            g_prefix_error(error, "%s: ", *words);
            return false;
        }
        step.mask |= pin_group_mask(group);
        step.levels = pin_group_set(group, step.levels, levels);
    }
    g_array_append_val(script->steps, step);
    return true;
}

static bool parse_set(void *script, char **words, uint32_t line, GError **error) {
    return add_pins(script, words, (pin_line_t){.verb = SET, .line = line}, error);
}

static bool parse_wait(void *context, char **words, uint32_t line, GError **error) {
    pin_script_t *script = context;
    pin_line_t step = {.verb = WAIT, .line = line};
    g_autofree char *text = g_strjoinv(" ", words);
    if (!quantity_parse(QUANTITY_TIME, text, 0, UINT64_MAX, &step.duration, error))
        return false;
    if (step.duration > LONGEST_WAIT || (script->length += step.duration) > INT64_MAX)
        return FAIL(error, "a wait lasts at most a second, and a script 100 days");
    g_array_append_val(script->steps, step);
    return true;
}

static bool parse_expect(void *context, char **words, uint32_t line, GError **error) {
    pin_script_t *script = context;
    if (g_ascii_strcasecmp(words[0], "violation") != 0)
        return add_pins(script, words, (pin_line_t){.verb = EXPECT, .line = line}, error);

    pin_line_t step = {.verb = EXPECT_VIOLATION, .line = line, .rule = RULE_COUNT};
    g_autofree char *name = g_strjoinv(" ", words + 1);
    g_autoptr(GString) known = g_string_new(NULL);
    for (rule_t rule = 0; rule < RULE_COUNT; rule++) {
        const rule_info_t *info = &datasheet[rule];
        const char *symbol = info->symbol ? info->symbol : info->name;
        if (g_ascii_strcasecmp(name, symbol) == 0 || g_ascii_strcasecmp(name, info->name) == 0)
            step.rule = rule;
        g_string_append_printf(known, "%s%s", rule ? ", " : "", symbol);
    }
    if (*name && step.rule == RULE_COUNT)
        return FAIL(error, "'%.40s' is not one of the rules: %s", name, known->str);
    g_array_append_val(script->steps, step);
    return true;
}

static void on_violation(void *context, const violation_t *violation) {
    pin_script_t *script = context;
    offence_t offence = {*violation, script->line};
    g_array_append_val(script->offences, offence);
}

static bool open_script(workload_t *workload, GError **error) {
    static const script_command_t commands[] = {
        {"set", "PIN=LEVEL...", 1, PIN_COUNT, parse_set},
        {"wait", "TIME", 1, 2, parse_wait},
        {"expect", "PIN=LEVEL...' or 'expect violation [RULE]", 1, PIN_COUNT, parse_expect},
        {0},
    };
    pin_script_t *script = (pin_script_t *)workload;
    script->steps = g_array_new(FALSE, FALSE, sizeof(pin_line_t));
    script->offences = g_array_new(FALSE, FALSE, sizeof(offence_t));
    script->outside = (wires_t){.z = PINS_ALL};
    if (!(script->chip = chip_create(on_violation, script)))
        return FAIL(error, "out of memory");
    return script_read(workload->options->files[0], commands, script, error);
}

/* ---- Running ---- */

static void complain(pin_script_t *script, uint32_t line, const char *text) {
    script->failed = true;
    say_at(script->base.options->files[0], line, "at %s ns: %s", nanoseconds_text(script->now).text,
           text);
}

static void report_offences(pin_script_t *script) {
    for (guint i = 0; i < script->offences->len; i++) {
        const offence_t *offence = &g_array_index(script->offences, offence_t, i);
        complain(script, offence->line, violation_describe(&offence->violation).text);
    }
    g_array_set_size(script->offences, 0);
}

static void show_pins(const pin_script_t *script) {
    const workload_watch_t *watch = &script->base.watch;
    if (watch->on_pins)
        watch->on_pins(watch->context, script->now, chip_pins(script->chip, script->now),
                       script->line);
}

static void set_pins(pin_script_t *script, const pin_line_t *step) {
    uint32_t raised = step->levels.high & step->mask & ~script->outside.high;
    script->reads += raised >> PIN_RD & 1;
    script->writes += raised >> PIN_WR & 1;
    script->outside = wires_merge(script->outside, step->mask, step->levels);
    script->had_power |= pins_have_power(script->outside);
    chip_drive(script->chip, script->now, script->outside);
    show_pins(script);
}

static void let_time_pass(pin_script_t *script, picoseconds_t duration) {
    picoseconds_t end = script->now + duration;
    while (script->now < end) {
        script->now = MIN(end, chip_next_change(script->chip, script->now));
        show_pins(script);
    }
}

/* That of the pin's bus, if all of it is in `mask`. */
static const char *name_to_report(pin_t pin, uint32_t mask) {
    const char *bus = pin < PIN_D0 ? "A" : "D";
    bool is_whole = pin < PIN_RD && !(pin_group_mask(pin_group_by_name(bus)) & ~mask);
    return is_whole ? bus : pin_name(pin);
}

static void expect_pins(pin_script_t *script, const pin_line_t *step) {
    /* Expecting X or Z is only looking; expecting data relies on the access times. */
    bool relies = step->mask & PINS_D & ~step->levels.x & ~step->levels.z;
    wires_t seen =
        relies ? chip_sample(script->chip, script->now) : chip_pins(script->chip, script->now);
    uint32_t wrong = wires_differ(seen, step->levels) & step->mask;
    for (pin_t pin = 0; pin < PIN_COUNT; pin++) {
        if (!(wrong >> pin & 1))
            continue;
        const char *name = name_to_report(pin, step->mask);
        pin_group_t group = pin_group_by_name(name);
        wrong &= ~pin_group_mask(group);
        g_autofree char *text =
            g_strdup_printf("expected %s=%s, got %s", name,
                            wires_text(pin_group_get(group, step->levels), group.count).text,
                            wires_text(pin_group_get(group, seen), group.count).text);
        complain(script, step->line, text);
    }
}

static void expect_violation(pin_script_t *script, const pin_line_t *step) {
    guint before = script->offences->len;
    for (guint i = before; i-- > 0;)
        if (step->rule == RULE_COUNT ||
            step->rule == g_array_index(script->offences, offence_t, i).violation.rule)
            g_array_remove_index(script->offences, i);
    if (script->offences->len == before)
        complain(script, step->line, "the expected violation did not happen");
}

static ending_t run(workload_t *workload, GError **error) {
    (void)error;
    pin_script_t *script = (pin_script_t *)workload;
    for (guint i = 0; i < script->steps->len; i++) {
        const pin_line_t *step = &g_array_index(script->steps, pin_line_t, i);
        if (step->verb == SET || step->verb == WAIT)
            report_offences(script);
        script->line = step->line;
        switch (step->verb) {
        case SET: set_pins(script, step); break;
        case WAIT: let_time_pass(script, step->duration); break;
        case EXPECT: expect_pins(script, step); break;
        case EXPECT_VIOLATION: expect_violation(script, step); break;
        }
    }
    report_offences(script);
    if (!script->had_power && script->reads + script->writes > 0)
        say("%s: the chip ignored RD and WR, since it never had power; begin with 'set VCC=1 "
            "GND=0'",
            workload->options->files[0]);
    return (ending_t){script->failed ? STATUS_DIFFERENCE : STATUS_OK, false};
}

static void add_stats(const workload_t *workload, json_t *stats) {
    const pin_script_t *script = (const pin_script_t *)workload;
    stats_set(stats, "bus", "reads", script->reads);
    stats_set(stats, "bus", "writes", script->writes);
    stats_set(stats, "chips", "total", 1);
    stats_set(stats, "chips", "touched", script->reads + script->writes > 0);
}

static void close_script(workload_t *workload) {
    pin_script_t *script = (pin_script_t *)workload;
    g_clear_pointer(&script->steps, g_array_unref);
    g_clear_pointer(&script->offences, g_array_unref);
    g_clear_pointer(&script->chip, chip_destroy);
}

const workload_kind_t pin_script_workload = {
    .name = "a pin script",
    .size = sizeof(pin_script_t),
    .open = open_script,
    .run = run,
    .describe_site = workload_line_site,
    .add_stats = add_stats,
    .close = close_script,
};
