/* cli/workloads/memory_script.c: a paging exercise at exact addresses. See docs/formats.md. */
#include <inttypes.h>

#include "cli/quantity.h"
#include "cli/workloads/foresight.h"
#include "cli/workloads/script.h"
#include "cli/workloads/workload.h"
#include "mmu/bare.h"

enum { MOST_PROCESSES = 255 };

typedef enum { MAP, PROTECT, UNMAP, READ, WRITE, INVLPG, SWITCH, EXPECT } verb_t;

/* Those before TOTAL_FAULTS are about the last access, and take no number. */
typedef enum {
    LAST_HIT,
    LAST_MISS,
    LAST_FAULT,
    LAST_PRESENT,
    LAST_VIOLATION,
    TOTAL_FAULTS,
    TOTAL_HITS,
    TOTAL_MISSES,
    TOTAL_SWAP_INS,
    TOTAL_SWAP_OUTS,
    LAST_VALUE,
} subject_t;
#define SUBJECT_NAMES "hit|miss|fault|present|violation|faults|hits|misses|swap_ins|swap_outs|value"

typedef struct {
    verb_t verb;
    uint32_t line;
    vaddr_t address;
    uint32_t size;
    unsigned choice; /* a protection_t or a subject_t */
    uint64_t value;
} step_t;

typedef struct {
    workload_t base;
    GArray *steps;
    bool has_access, has_read; /* while parsing: what an `expect` may ask about */
    uint32_t space;
    process_t *processes[MOST_PROCESSES + 1];
    foresight_t *foresight;
    struct {
        uint64_t value;
        bool missed, faulted, refused;
        const step_t *unexpected; /* refused, and not yet claimed by an `expect` */
    } last;
    bool failed;
} memory_script_t;

/* ---- Reading ---- */

static bool add(memory_script_t *script, step_t step) {
    g_array_append_val(script->steps, step);
    return true;
}

static bool parse_address(const char *word, step_t *step, GError **error) {
    uint64_t address = 0;
    bool parsed = quantity_parse(QUANTITY_NUMBER, word, 0, UINT32_MAX, &address, error);
    step->address = (vaddr_t)address;
    return parsed;
}

static bool parse_size(const char *word, uint64_t most, step_t *step, GError **error) {
    uint64_t size = sizeof(uint32_t);
    bool parsed = !word || quantity_parse(QUANTITY_SIZE, word, 1, most, &size, error);
    step->size = (uint32_t)size;
    return parsed;
}

static bool parse_pages(memory_script_t *script, char **words, step_t step, GError **error) {
    static const protection_t protections[] = {PROTECT_READ_WRITE, PROTECT_READ, PROTECT_NONE};
    unsigned choice = 0;
    if (!parse_address(words[0], &step, error) || !parse_size(words[1], USER_END, &step, error) ||
        (words[2] && !choice_parse("rw|r|none", words[2], &choice, error)))
        return false;
    if (page_offset(step.address) || page_offset(step.size))
        return FAIL(error, "the address and the size must be whole pages of 4K");
    if (step.address < USER_BASE || step.address > USER_END - step.size)
        return FAIL(error, "only addresses from 0x%x to 0x%x can be mapped", USER_BASE,
                    USER_END - 1);
    step.choice = protections[choice];
    return add(script, step);
}

static bool parse_map(void *script, char **words, uint32_t line, GError **error) {
    return parse_pages(script, words, (step_t){.verb = MAP, .line = line}, error);
}

static bool parse_protect(void *script, char **words, uint32_t line, GError **error) {
    return parse_pages(script, words, (step_t){.verb = PROTECT, .line = line}, error);
}

static bool parse_unmap(void *script, char **words, uint32_t line, GError **error) {
    return parse_pages(script, words, (step_t){.verb = UNMAP, .line = line}, error);
}

static bool add_access(memory_script_t *script, step_t step) {
    script->has_access = true;
    script->has_read = step.verb == READ;
    foresight_note(script->foresight, script->space, step.address, step.size);
    return add(script, step);
}

static bool parse_read(void *script, char **words, uint32_t line, GError **error) {
    step_t step = {.verb = READ, .line = line};
    return parse_address(words[0], &step, error) &&
           parse_size(words[1], sizeof step.value, &step, error) && add_access(script, step);
}

static bool parse_write(void *script, char **words, uint32_t line, GError **error) {
    step_t step = {.verb = WRITE, .line = line};
    return parse_address(words[0], &step, error) &&
           parse_size(words[2], sizeof step.value, &step, error) &&
           quantity_parse(QUANTITY_NUMBER, words[1], 0, UINT64_MAX >> (64 - 8 * step.size),
                          &step.value, error) &&
           add_access(script, step);
}

static bool parse_invlpg(void *script, char **words, uint32_t line, GError **error) {
    step_t step = {.verb = INVLPG, .line = line};
    return parse_address(words[0], &step, error) && add(script, step);
}

static bool parse_switch(void *context, char **words, uint32_t line, GError **error) {
    memory_script_t *script = context;
    step_t step = {.verb = SWITCH, .line = line};
    if (!quantity_parse(QUANTITY_NUMBER, words[0], 1, MOST_PROCESSES, &step.value, error))
        return false;
    script->space = (uint32_t)step.value;
    return add(script, step);
}

static bool parse_expect(void *context, char **words, uint32_t line, GError **error) {
    memory_script_t *script = context;
    step_t step = {.verb = EXPECT, .line = line, .choice = LAST_VALUE};
    if (!g_ascii_isdigit(words[0][0]) &&
        !choice_parse(SUBJECT_NAMES, *words++, &step.choice, error))
        return false;
    bool takes_number = step.choice >= TOTAL_FAULTS;
    if (g_strv_length(words) != takes_number)
        return FAIL(error, "this expectation takes %s number", takes_number ? "one" : "no");
    if (step.choice == LAST_VALUE && !script->has_read)
        return FAIL(error, "this expectation must follow a read");
    if (!takes_number && !script->has_access)
        return FAIL(error, "this expectation must follow a read or a write");
    return (!takes_number ||
            quantity_parse(QUANTITY_NUMBER, words[0], 0, UINT64_MAX, &step.value, error)) &&
           add(script, step);
}

static bool open_script(workload_t *workload, GError **error) {
    static const script_command_t commands[] = {
        {"map", "ADDRESS SIZE [rw|r|none]", 2, 3, parse_map},
        {"protect", "ADDRESS SIZE rw|r|none", 3, 3, parse_protect},
        {"unmap", "ADDRESS SIZE", 2, 2, parse_unmap},
        {"read", "ADDRESS [SIZE]", 1, 2, parse_read},
        {"write", "ADDRESS VALUE [SIZE]", 2, 3, parse_write},
        {"invlpg", "ADDRESS", 1, 1, parse_invlpg},
        {"switch", "PROCESS", 1, 1, parse_switch},
        {"expect", "WHAT [NUMBER]", 1, 2, parse_expect},
        {0},
    };
    memory_script_t *script = (memory_script_t *)workload;
    script->steps = g_array_new(FALSE, FALSE, sizeof(step_t));
    script->foresight = foresight_create();
    script->space = 1;
    return script_read(workload->options->files[0], commands, script, error);
}

/* ---- Running ---- */

#define COMPLAIN(script, step, ...) \
    ((script)->failed = true, say_at((script)->base.options->files[0], (step)->line, __VA_ARGS__))

static void report_unexpected_violation(memory_script_t *script) {
    const step_t *step = g_steal_pointer(&script->last.unexpected);
    if (step)
        COMPLAIN(script, step,
                 "the %s of 0x%08x is an access violation; if that is meant, follow it "
                 "with 'expect violation'",
                 step->verb == READ ? "read" : "write", step->address);
}

static void access_memory(memory_script_t *script, const step_t *step) {
    machine_t *machine = script->base.machine;
    machine_stats_t before = machine_stats(machine);
    uint64_t data = GUINT64_TO_LE(step->value);
    cpu_status_t status =
        cpu_access(machine_port(machine), step->verb == READ ? CPU_READ : CPU_WRITE, step->address,
                   &data, step->size);
    machine_stats_t after = machine_stats(machine);
    foresight_tell(script->foresight, script->processes[script->space], step->address, step->size);
    script->last.value = GUINT64_FROM_LE(data);
    script->last.missed = after.tlb_misses > before.tlb_misses;
    script->last.faulted = after.page_faults > before.page_faults;
    script->last.refused = status != CPU_OK;
    script->last.unexpected = status != CPU_OK && status != CPU_HALTED ? step : NULL;
}

static void expect_of_access(memory_script_t *script, const step_t *step, const char *name) {
    __auto_type last = &script->last;
    const bool holds[] = {
        [LAST_HIT] = !last->missed,       [LAST_MISS] = last->missed,
        [LAST_FAULT] = last->faulted,     [LAST_PRESENT] = !last->faulted,
        [LAST_VIOLATION] = last->refused,
    };
    if (step->choice == LAST_FAULT || step->choice == LAST_VIOLATION)
        last->unexpected = NULL;
    const char *served = last->faulted ? "a page fault that the kernel served" : "no page fault";
    if (!holds[step->choice])
        COMPLAIN(script, step, "expected '%s', but the access was a TLB %s with %s", name,
                 last->missed ? "miss" : "hit", last->refused ? "an access violation" : served);
}

static void expect(memory_script_t *script, const step_t *step) {
    g_auto(GStrv) names = g_strsplit(SUBJECT_NAMES, "|", 0);
    machine_stats_t stats = machine_stats(script->base.machine);
    const uint64_t totals[] = {
        [TOTAL_FAULTS] = stats.page_faults,  [TOTAL_HITS] = stats.tlb_hits,
        [TOTAL_MISSES] = stats.tlb_misses,   [TOTAL_SWAP_INS] = stats.swap_ins,
        [TOTAL_SWAP_OUTS] = stats.swap_outs,
    };
    if (step->choice < TOTAL_FAULTS)
        expect_of_access(script, step, names[step->choice]);
    else if (step->choice < LAST_VALUE && totals[step->choice] != step->value)
        COMPLAIN(script, step, "expected %" PRIu64 " %s, got %" PRIu64, step->value,
                 names[step->choice], totals[step->choice]);
    else if (step->choice == LAST_VALUE && script->last.refused)
        COMPLAIN(script, step, "expected 0x%" PRIx64 ", but the read was refused", step->value);
    else if (step->choice == LAST_VALUE && script->last.value != step->value)
        COMPLAIN(script, step, "expected 0x%" PRIx64 ", read 0x%" PRIx64, step->value,
                 script->last.value);
}

static bool change_pages(process_t *process, const step_t *step, GError **error) {
    for (vaddr_t page = step->address; page < step->address + step->size; page += PAGE_BYTES) {
        bool is_mapped = process_query(process, page).state > PAGE_RESERVED;
        if (is_mapped == (step->verb == MAP))
            return FAIL(error, "0x%08x is %s mapped", page, is_mapped ? "already" : "not");
    }
    bool changed = false;
    if (step->verb == MAP)
        changed = process_commit(process, step->address, step->size, step->choice);
    else if (step->verb == PROTECT)
        changed = process_protect(process, step->address, step->size, step->choice);
    else
        changed = process_decommit(process, step->address, step->size);
    return changed || FAIL(error, "the kernel has no room to change these pages");
}

/* Processes are made in order, so that the script's numbers are the kernel's. */
static bool switch_to(memory_script_t *script, uint32_t space, GError **error) {
    for (uint32_t i = 1; i <= space; i++)
        if (!script->processes[i] &&
            !(script->processes[i] = workload_bare_process(&script->base, error)))
            return false;
    script->space = space;
    process_activate(script->processes[space]);
    return true;
}

static bool perform(memory_script_t *script, const step_t *step, GError **error) {
    cpu_port_t *port = machine_port(script->base.machine);
    port->site = step->line;
    port->origin = ORIGIN_REPLAY;
    if (step->verb != EXPECT)
        report_unexpected_violation(script);
    switch (step->verb) {
    case MAP:
    case PROTECT:
    case UNMAP: return change_pages(script->processes[script->space], step, error);
    case SWITCH: return switch_to(script, (uint32_t)step->value, error);
    case READ:
    case WRITE: access_memory(script, step); break;
    case INVLPG: bare_invlpg(script->base.machine, step->address); break;
    case EXPECT: expect(script, step); break;
    }
    return true;
}

static ending_t run(workload_t *workload, GError **error) {
    memory_script_t *script = (memory_script_t *)workload;
    bool going = switch_to(script, 1, error);
    for (guint i = 0; going && i < script->steps->len && !machine_halted(workload->machine); i++) {
        const step_t *step = &g_array_index(script->steps, step_t, i);
        going = perform(script, step, error);
        if (!going)
            g_prefix_error(error, "%s:%u: ", workload->options->files[0], step->line);
    }
    report_unexpected_violation(script);
    return (ending_t){script->failed ? STATUS_DIFFERENCE : STATUS_OK, false};
}

static void close_script(workload_t *workload) {
    memory_script_t *script = (memory_script_t *)workload;
    g_clear_pointer(&script->steps, g_array_unref);
    foresight_destroy(script->foresight);
}

const workload_kind_t memory_script_workload = {
    .name = "a memory script",
    .size = sizeof(memory_script_t),
    .open = open_script,
    .run = run,
    .describe_site = workload_line_site,
    .close = close_script,
};
