/* workloads/workload.h: anything that makes memory traffic. Commands reach it through a
 * session. Each kind's state begins with a workload_t. */
#pragma once
#include <jansson.h>

#include "io/progress.h"
#include "io/status.h"
#include "runtime/base/step.h"
#include "waveforms/site.h"
#include "workloads/options.h"
#include "workloads/traffic/coverage.h"

/* What a command may ask to be told, beyond what a probe sees. */
typedef struct {
    void *context;
    /* As the outermost call of --method starts and ends, with the port settled. */
    void (*on_method)(void *context, bool inside);
    /* The 22 pins of a pin script's lone chip, after each step and each change of its own. */
    void (*on_pins)(void *context, picoseconds_t time, wires_t pins, uint32_t site);
    step_fn *on_step; /* of a program; may be NULL */
    /* Of random traffic: each operation, and at the end its coverage, which is then not printed. */
    void (*on_operation)(void *context, const operation_t *operation);
    traffic_coverage_t *coverage;
    FILE *output, *error; /* for a program to write to; NULL for the standard streams */
} workload_watch_t;

typedef struct {
    const workload_options_t *options;
    machine_t *machine;
    progress_t progress;
    workload_watch_t watch;
} workload_t;

typedef struct {
    int status;
    /* The status is one that every command passes on: the cycle limit, a signal, or a job that
     * Tenpin cannot do. Otherwise it is the workload's own result. */
    bool cut_short;
} ending_t;

/* Tenpin could not do the job, and has said why. A program may return the same status. */
static inline bool is_failure(ending_t ending) {
    return ending.cut_short && ending.status == STATUS_CANNOT;
}

typedef struct {
    const char *name; /* for messages: "an access trace" */
    size_t size;
    bool has_safepoints; /* it keeps --max-cycles and the progress itself */
    /* Reads or compiles the files, if it has any, and leaves the machine untouched. */
    bool (*open)(workload_t *workload, GError **error);
    /* Says what went wrong, unless the machine halted or it returns with *error set. */
    ending_t (*run)(workload_t *workload, GError **error);
    /* These may be NULL. `close` follows a failed `open` too. */
    site_t (*describe_site)(workload_t *workload, uint32_t site);
    void (*add_stats)(const workload_t *workload, json_t *stats);
    void (*close)(workload_t *workload);
} workload_kind_t;

extern const workload_kind_t csharp_workload, assembly_workload, access_trace_workload,
    memory_script_workload, random_workload, pin_script_workload;

const workload_kind_t *workload_kind(workload_id_t id);

/* The site of a workload whose sites are the lines of its file. */
site_t workload_line_site(workload_t *workload, uint32_t line);

struct process *workload_process(workload_t *workload, GError **error);

/* Creates a process and reserves all of its user space. */
struct process *workload_bare_process(workload_t *workload, GError **error);
