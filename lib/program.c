#include "lib/private.h"
#include "runtime/runtime.h"

static tenpin_status_t conclude(const tenpin_machine_t *machine, runtime_result_t result,
                                int *exit_code, tenpin_error_t *error) {
    static const tenpin_status_t statuses[] = {
        [RUNTIME_UNHANDLED] = TENPIN_UNHANDLED,     [RUNTIME_CRASHED] = TENPIN_CRASHED,
        [RUNTIME_CYCLE_LIMIT] = TENPIN_CYCLE_LIMIT, [RUNTIME_HALTED] = TENPIN_HALTED,
        [RUNTIME_FAILED] = TENPIN_CANNOT_RUN,
    };
    if (machine_halted(machine->machine))
        return report_halt(machine, error);
    if (result.outcome != RUNTIME_EXITED)
        return report_failure(error, statuses[result.outcome], "%s",
                              result.message ?: "the program reached max_cycles");
    if (exit_code)
        *exit_code = result.exit_code;
    return TENPIN_OK;
}

static tenpin_status_t run_in(tenpin_machine_t *machine, process_t *process,
                              const tenpin_program_t *program, FILE *nothing, start_t start,
                              uint64_t start_cycle, int *exit_code, tenpin_error_t *error) {
    bool is_limited = program->max_cycles && program->max_cycles <= INT64_MAX - start_cycle;
    runtime_options_t options = {
        .assembly_path = program->assembly,
        .arguments = program->arguments,
        .references = program->references,
        .folders = program->folders,
        .input = program->input ?: nothing,
        .output = program->output ?: nothing,
        .error = program->errors ?: nothing,
        .stack_size = program->stack_size ?: DEFAULT_STACK_SIZE,
        .heap_limit = program->heap_limit ?: DEFAULT_HEAP_LIMIT,
        .start = start,
        .start_cycle = start_cycle,
        .max_cycles = is_limited ? start_cycle + program->max_cycles : 0,
    };
    runtime_t *runtime = runtime_create(process, &options);
    tenpin_status_t status = conclude(machine, runtime_run(runtime), exit_code, error);
    runtime_destroy(runtime);
    return status;
}

static bool is_default_or_within(uint32_t value, uint32_t least, uint32_t most) {
    return !value || (value >= least && value <= most);
}

tenpin_status_t tenpin_run(tenpin_machine_t *machine, const tenpin_program_t *program,
                           int *exit_code, tenpin_error_t *error) {
    if (!machine || !program)
        return report_null(error);
    if (!program->assembly)
        return report_failure(error, TENPIN_INVALID, "the program names no assembly");
    if (!is_default_or_within(program->stack_size, LEAST_STACK_SIZE, MOST_STACK_SIZE) ||
        !is_default_or_within(program->heap_limit, LEAST_HEAP_LIMIT, MOST_HEAP_LIMIT))
        return report_failure(error, TENPIN_INVALID, "stack_size or heap_limit is out of range");
    start_t start = start_by_default(program->folders);
    if (program->seed || program->has_seed)
        start.seed = program->seed;
    if (program->start_time && !start_time_parse(program->start_time, &start.time))
        return report_failure(error, TENPIN_INVALID, "start_time is not " START_TIME_FORM);
    if (program->started) {
        program->started->seed = start.seed;
        snprintf(program->started->start_time, sizeof program->started->start_time, "%s",
                 start_time_format(start.time).text);
    }
    FILE *nothing = fopen("/dev/null", "r+e");
    if (!nothing)
        return report_failure(error, TENPIN_NO_ROOM, "cannot open /dev/null");
    uint64_t start_cycle = machine_stats(machine->machine).cycles;
    process_t *process = NULL;
    tenpin_status_t status =
        add_process(machine, &process, error)
            ?: run_in(machine, process, program, nothing, start, start_cycle, exit_code, error);
    process_destroy(process);
    fclose(nothing);
    return status;
}
