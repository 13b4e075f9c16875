/* workloads/memory_script.c: a paging exercise at exact addresses. See docs/formats.md. */
#include <inttypes.h>

#include "io/quantity.h"
#include "workloads/foresight.h"
#include "workloads/operation_text.h"
#include "workloads/script.h"
#include "workloads/traffic/coherence.h"
#include "workloads/workload.h"

enum { MOST_PROCESSES = 255 };

typedef enum { MAP, PROTECT, UNMAP, OPERATE, SWITCH, EXPECT } verb_t;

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
    LAST_ERROR,
} expected_t;
#define SUBJECT_NAMES \
    "hit|miss|fault|present|violation|faults|hits|misses|swap_ins|swap_outs|value|error"

typedef struct {
    verb_t verb;
    uint32_t line;
    vaddr_t address;
    uint32_t size;
    unsigned choice; /* a protection_t or a expected_t */
    uint64_t value;
    operation_t operation;
} script_line_t;

typedef struct {
    workload_t base;
    GArray *steps;
    bool has_access, has_read; /* while parsing: what an `expect` may ask about */
    bool is_bare;              /* there is no kernel, and the script makes its own tables */
    coherence_t *coherence;    /* while a stale entry could pass for a fault of the RTL's */
    uint32_t space;
    process_t *processes[MOST_PROCESSES + 1];
    foresight_t *foresight;
    struct {
        uint64_t value;
        uint32_t error_code;
        bool missed, faulted, refused;
        const script_line_t *unexpected; /* refused, and not yet claimed by an `expect` */
    } last;
    bool failed;
} memory_script_t;

/* ---- Reading ---- */

static bool add(memory_script_t *script, script_line_t step) {
    g_array_append_val(script->steps, step);
    return true;
}

static bool needs_kernel(const memory_script_t *script, GError **error) {
    return !script->is_bare || FAIL(error, "this command needs the kernel, and the script is bare");
}

static bool needs_no_kernel(const memory_script_t *script, GError **error) {
    return script->is_bare ||
           FAIL(error,
                "this would upset the kernel; start the script with 'bare' to do without it");
}

static bool parse_bare(void *context, G_GNUC_UNUSED char **words, G_GNUC_UNUSED uint32_t line,
                       GError **error) {
    memory_script_t *script = context;
    script->is_bare = true;
    return script->steps->len == 0 || FAIL(error, "'bare' must be the first command");
}

static bool parse_pages(memory_script_t *script, char **words, script_line_t step, GError **error) {
    static const protection_t protections[] = {PROTECT_READ_WRITE, PROTECT_READ, PROTECT_NONE};
    unsigned choice = 0;
    if (!needs_kernel(script, error) ||
        !word_parse(QUANTITY_NUMBER, words[0], 0, UINT32_MAX, &step.address, error) ||
        !word_parse(QUANTITY_SIZE, words[1], 1, USER_END, &step.size, error) ||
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
    return parse_pages(script, words, (script_line_t){.verb = MAP, .line = line}, error);
}

static bool parse_protect(void *script, char **words, uint32_t line, GError **error) {
    return parse_pages(script, words, (script_line_t){.verb = PROTECT, .line = line}, error);
}

static bool parse_unmap(void *script, char **words, uint32_t line, GError **error) {
    return parse_pages(script, words, (script_line_t){.verb = UNMAP, .line = line}, error);
}

static bool parse_operation(void *context, char **words, uint32_t line, GError **error) {
    memory_script_t *script = context;
    script_line_t step = {.verb = OPERATE, .line = line};
    const operation_t *operation = &step.operation;
    if (!operation_parse(words - 1, &step.operation, error))
        return false;
    operation_kind_t kind = operation->kind;
    if ((kind == OPERATION_ENTRY || kind == OPERATION_CR3 || kind == OPERATION_RESET) &&
        !needs_no_kernel(script, error))
        return false;
    if (kind == OPERATION_ACCESS) {
        script->has_access = true;
        script->has_read = !operation->write;
    }
    if (operation_translates(operation) && !script->is_bare)
        foresight_note(script->foresight, script->space, operation->address, operation->size);
    return add(script, step);
}

static bool parse_switch(void *context, char **words, uint32_t line, GError **error) {
    memory_script_t *script = context;
    script_line_t step = {.verb = SWITCH, .line = line};
    if (!needs_kernel(script, error) ||
        !quantity_parse(QUANTITY_NUMBER, words[0], 1, MOST_PROCESSES, &step.value, error))
        return false;
    script->space = (uint32_t)step.value;
    return add(script, step);
}

static bool parse_expect(void *context, char **words, uint32_t line, GError **error) {
    memory_script_t *script = context;
    script_line_t step = {.verb = EXPECT, .line = line, .choice = LAST_VALUE};
    if (!g_ascii_isdigit(words[0][0]) &&
        !choice_parse(SUBJECT_NAMES, *words++, &step.choice, error))
        return false;
    bool takes_number = step.choice >= TOTAL_FAULTS;
    if (g_strv_length(words) != takes_number)
        return FAIL(error, "this expectation takes %s number", takes_number ? "one" : "no");
    if (step.choice == LAST_VALUE && !script->has_read)
        return FAIL(error, "this expectation must follow a read");
    if (step.choice == LAST_ERROR && !needs_no_kernel(script, error))
        return false;
    if ((!takes_number || step.choice == LAST_ERROR) && !script->has_access)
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
        {"read", "ADDRESS [SIZE]", 1, 2, parse_operation},
        {"write", "ADDRESS VALUE [SIZE]", 2, 3, parse_operation},
        {"invlpg", "ADDRESS", 1, 1, parse_operation},
        {"switch", "PROCESS", 1, 1, parse_switch},
        {"expect", "WHAT [NUMBER]", 1, 2, parse_expect},
        {"supervisor", "read|write ...", 2, 4, parse_operation},
        {"physical", "read|write ...", 2, 4, parse_operation},
        {"wp", "0|1", 1, 1, parse_operation},
        {"idle", "CYCLES", 1, 1, parse_operation},
        {"sleep", "CYCLES", 1, 1, parse_operation},
        {"bare", "", 0, 0, parse_bare},
        {"entry", "TABLE INDEX VALUE [FLAG...]", 3, 11, parse_operation},
        {"cr3", "ADDRESS", 1, 1, parse_operation},
        {"reset", "[CYCLES ACCESS]", 0, 6, parse_operation},
        {0},
    };
    memory_script_t *script = (memory_script_t *)workload;
    script->steps = g_array_new(FALSE, FALSE, sizeof(script_line_t));
    script->foresight = foresight_create();
    script->space = 1;
    return script_read(workload->options->files[0], commands, script, error);
}

/* ---- Running ---- */

#define COMPLAIN(script, step, ...) \
    ((script)->failed = true, say_at((script)->base.options->files[0], (step)->line, __VA_ARGS__))

static void report_unexpected_violation(memory_script_t *script) {
    const script_line_t *step = g_steal_pointer(&script->last.unexpected);
    if (step)
        COMPLAIN(script, step,
                 "the %s of 0x%08x is an access violation; if that is meant, follow it "
                 "with 'expect violation'",
                 step->operation.write ? "write" : "read", step->operation.address);
}

static cpu_status_t access_with_kernel(memory_script_t *script, const operation_t *access,
                                       uint8_t data[static PAGE_BYTES]) {
    operation_fill(access, data);
    cpu_status_t status = (access->accessor == ACCESSOR_USER ? cpu_access : cpu_supervisor_access)(
        machine_port(script->base.machine), access->write ? CPU_WRITE : CPU_READ, access->address,
        data, access->size);
    foresight_tell(script->foresight, script->processes[script->space], access->address,
                   access->size);
    return status;
}

static void warn_of_stale_entry(memory_script_t *script, const script_line_t *step) {
    if (coherence_demand(script->coherence, &step->operation).kind == OPERATION_NONE)
        return;
    say_at(script->base.options->files[0], step->line,
           "this page's entry has changed with no flush, so a correct TLB of another design may "
           "give other results from here on");
    g_clear_pointer(&script->coherence, coherence_destroy);
}

static void operate(memory_script_t *script, const script_line_t *step) {
    machine_t *machine = script->base.machine;
    const operation_t *operation = &step->operation;
    machine_stats_t before = machine_stats(machine);
    uint8_t data[PAGE_BYTES];
    memset(data, 0, sizeof script->last.value);
    cpu_status_t status = CPU_OK;
    probe_response_t response = {0};
    if (script->coherence)
        warn_of_stale_entry(script, step);
    if (operation_translates(operation) && !script->is_bare)
        status = access_with_kernel(script, operation, data);
    else
        response = operation_perform(machine, operation, data);
    if (script->coherence)
        coherence_note(script->coherence, operation);
    if (operation->kind != OPERATION_ACCESS)
        return;

    machine_stats_t after = machine_stats(machine);
    memcpy(&script->last.value, data, sizeof script->last.value);
    script->last.value = GUINT64_FROM_LE(script->last.value);
    script->last.error_code = response.error_code;
    script->last.missed = after.tlb_misses > before.tlb_misses;
    script->last.faulted = after.page_faults > before.page_faults;
    script->last.refused = status != CPU_OK || response.fault;
    script->last.unexpected = status != CPU_OK && status != CPU_HALTED ? step : NULL;
}

static void expect_of_access(memory_script_t *script, const script_line_t *step, const char *name) {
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

static void expect(memory_script_t *script, const script_line_t *step) {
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
    else if (step->choice == LAST_ERROR && !script->last.refused)
        COMPLAIN(script, step, "expected error code 0x%" PRIx64 ", but there was no page fault",
                 step->value);
    else if (step->choice == LAST_ERROR && script->last.error_code != step->value)
        COMPLAIN(script, step, "expected error code 0x%" PRIx64 ", got 0x%x", step->value,
                 script->last.error_code);
    else if (step->choice == LAST_VALUE && script->last.refused)
        COMPLAIN(script, step, "expected 0x%" PRIx64 ", but the read was refused", step->value);
    else if (step->choice == LAST_VALUE && script->last.value != step->value)
        COMPLAIN(script, step, "expected 0x%" PRIx64 ", read 0x%" PRIx64, step->value,
                 script->last.value);
}

static bool change_pages(process_t *process, const script_line_t *step, GError **error) {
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

static bool perform(memory_script_t *script, const script_line_t *step, GError **error) {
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
    case OPERATE: operate(script, step); break;
    case EXPECT: expect(script, step); break;
    }
    return true;
}

static ending_t run(workload_t *workload, GError **error) {
    memory_script_t *script = (memory_script_t *)workload;
    if (script->is_bare && workload->options->suits_any_tlb)
        script->coherence = coherence_create(workload->machine);
    bool going = script->is_bare || switch_to(script, 1, error);
    for (guint i = 0; going && i < script->steps->len && !machine_halted(workload->machine); i++) {
        const script_line_t *step = &g_array_index(script->steps, script_line_t, i);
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
    coherence_destroy(script->coherence);
}

const workload_kind_t memory_script_workload = {
    .name = "a memory script",
    .size = sizeof(memory_script_t),
    .open = open_script,
    .run = run,
    .describe_site = workload_line_site,
    .close = close_script,
};
