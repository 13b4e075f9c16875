#include "explain/recording.h"

#include "explain/listings.h"
#include "explain/output.h"
#include "explain/snapshot.h"
#include "explain/transfers.h"
#include "io/json_members.h"
#include "runtime/runtime.h"
#include "workloads/compilers.h"

/* The first keeps a page under 20MB, and the second within what a browser opens in a few seconds.
 */
enum { MOST_PACKED_BYTES = 14000000, MOST_TEXT_BYTES = 200000000 };

/* Start-up; all that lies between recorded steps; and three that run the program's own code: from a
 * statement's start, after a return or a switch of threads, and after a throw. */
typedef enum { KIND_START, KIND_SKIP, KIND_LINE, KIND_RESUME, KIND_UNWIND } kind_t;
static const char *const KIND_NAMES[] = {"start", "skip", "line", "resume", "unwind"};

typedef struct {
    kind_t kind;
    place_t place;
    uint32_t thread;
    uint64_t number;
    machine_stats_t machine; /* as it began */
    runtime_stats_t heap;
    unsigned generation;
    uint32_t own_objects, own_boxes;
} page_step_t;

struct recording {
    const workload_options_t *options;
    page_window_t window;
    machine_t *machine;
    void (*on_full)(void *context);
    void *context;
    runtime_t *rt; /* this and the snapshot are NULL until the runtime first speaks */
    snapshot_t *snapshot;
    host_paths_t *host_paths;
    transfers_t *transfers;
    listings_t *listings;
    output_t *output;
    packer_t *steps;
    uint64_t text_bytes;

    page_step_t step;
    uint32_t last_thread; /* of the last boundary */
    bool in_method;
    extent_t extent;
};

static uint64_t last_step(const page_window_t *window) {
    return window->steps.last ? window->steps.last : window->steps.first + DEFAULT_STEPS - 1;
}

recording_t *recording_new(const workload_options_t *options, page_window_t window,
                           machine_t *machine, void (*on_full)(void *context), void *context) {
    bool from_start = !options->method && !window.from && window.steps.first == 1;
    host_paths_t *host_paths = host_paths_new(options);
    recording_t *recording = g_new0(recording_t, 1);
    *recording = (recording_t){
        .options = options,
        .window = window,
        .machine = machine,
        .on_full = on_full,
        .context = context,
        .host_paths = host_paths,
        .transfers = transfers_new(machine, host_paths),
        .listings = listings_new(options, host_paths),
        .output = output_new(host_paths),
        .steps = packer_new(),
        .step.kind = from_start ? KIND_START : KIND_SKIP,
        .in_method = !options->method,
    };
    if (from_start)
        transfers_begin_step(recording->transfers);
    return recording;
}

void recording_free(recording_t *recording) {
    transfers_pause(recording->transfers);
    g_clear_pointer(&recording->snapshot, snapshot_free);
    transfers_free(recording->transfers);
    listings_free(recording->listings);
    output_free(recording->output);
    host_paths_free(recording->host_paths);
    packer_free(recording->steps);
    g_free(recording);
}

static json_t *describe_step(recording_t *recording, const machine_stats_t *now) {
    const page_step_t *step = &recording->step;
    runtime_stats_t heap = runtime_stats(recording->rt);
    json_t *report = json_pack("{ss}", "kind", KIND_NAMES[step->kind]);
    const struct {
        const char *name;
        uint64_t value;
    } numbers[] = {
        {"number", step->number},
        {"from_cycle", step->machine.cycles},
        {"to_cycle", now->cycles},
        {"transfers",
         now->bus_reads + now->bus_writes - step->machine.bus_reads - step->machine.bus_writes},
        {"tlb_misses", now->tlb_misses - step->machine.tlb_misses},
        {"faults", now->page_faults - step->machine.page_faults},
        {"objects", heap.objects - step->heap.objects},
        {"own_objects", step->own_objects},
        {"own_boxes", step->own_boxes},
        {"collections", heap.collections[0] - step->heap.collections[0]},
        {"generation", step->generation},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_set_new(report, numbers[i].name, json_integer((json_int_t)numbers[i].value));
    if (step->place.method) {
        json_object_set_new(report, "thread", json_integer(step->thread));
        listings_describe(recording->listings, recording->rt, &step->place, report);
    }
    json_t *output = output_take(recording->output);
    if (output)
        json_object_set_new(report, "output", output);
    return report;
}

/* Writes the step's two lines. `thrown` is the exception that ends it, or 0. */
static void end_step(recording_t *recording, vaddr_t thrown) {
    machine_stats_t now = machine_stats(recording->machine);
    host_paths_follow(recording->host_paths, recording->rt);
    json_auto_t *report = describe_step(recording, &now);
    snapshot_take(recording->snapshot, thrown, report);
    if (thrown)
        json_object_set_new(report, "thrown", json_integer(thrown));
    g_autofree char *line = json_dumps(report, JSON_COMPACT);
    g_autoptr(GString) text = g_string_append_c(g_string_new(line), '\n');
    transfers_end_step(recording->transfers, count_at(report, "transfers"), text);
    packer_add(recording->steps, g_string_append_c(text, '\n')->str);
    recording->text_bytes += text->len;
    recording->extent.end_cycle = now.cycles;
}

static void begin_step(recording_t *recording, page_step_t step) {
    step.machine = machine_stats(recording->machine);
    step.heap = runtime_stats(recording->rt);
    recording->step = step;
    if (step.kind == KIND_SKIP) {
        transfers_pause(recording->transfers);
        return;
    }
    extent_t *extent = &recording->extent;
    extent->first = extent->first ? extent->first : step.number;
    extent->last = step.number;
    transfers_begin_step(recording->transfers);
}

static closed_by_t reason_to_close(const recording_t *recording, uint64_t cycle) {
    if (cycle >= recording->window.to)
        return CLOSED_BY_CYCLE;
    if (recording->extent.steps_seen > last_step(&recording->window))
        return CLOSED_BY_STEPS;
    bool is_full = packer_size(recording->steps) > MOST_PACKED_BYTES ||
                   recording->text_bytes > MOST_TEXT_BYTES;
    return is_full ? CLOSED_BY_SIZE : CLOSED_BY_END;
}

/* Whether a step starts here. If so, fills in its kind and place. */
static bool is_boundary(recording_t *recording, const program_step_t *event, page_step_t *next) {
    runtime_t *rt = recording->rt;
    bool is_line = event->kind == STEP_LINE || event->kind == STEP_CALL;
    if (is_line)
        next->kind = KIND_LINE;
    else
        next->kind = event->kind == STEP_THROW ? KIND_UNWIND : KIND_RESUME;
    next->place = event->kind == STEP_RETURN ? inspect_caller_place(rt) : inspect_place(rt);
    if (!next->place.method)
        return false;
    if (event->kind == STEP_SWITCH)
        return event->thread != recording->last_thread;
    if (event->kind == STEP_CALL && !listings_has_prologue(recording->listings, rt, &next->place))
        return false;
    return !is_line || !listings_is_brace(recording->listings, rt, &next->place);
}

/* If the event is a boundary, ends the step before it and begins the next. */
static void cross_boundary(recording_t *recording, const program_step_t *event) {
    const page_window_t *window = &recording->window;
    extent_t *extent = &recording->extent;
    bool is_inside = recording->in_method && event->cycle >= window->from;
    bool was_recorded = recording->step.kind != KIND_SKIP;
    page_step_t next = {.thread = event->thread};
    if ((!is_inside && !was_recorded && event->cycle < window->to) ||
        !is_boundary(recording, event, &next))
        return;
    recording->last_thread = event->thread;
    extent->steps_seen += is_inside;
    next.number = extent->steps_seen;
    extent->closed_by = reason_to_close(recording, event->cycle);
    bool is_recorded = is_inside && next.number >= window->steps.first && !extent->closed_by;
    if (!was_recorded)
        recording->step.number = next.number;
    if (was_recorded || is_recorded)
        end_step(recording, event->kind == STEP_THROW ? event->object : 0);
    if (is_recorded)
        begin_step(recording, next);
    else if (was_recorded)
        begin_step(recording, (page_step_t){.kind = KIND_SKIP});
    if (extent->closed_by) {
        stop_following(recording->rt);
        recording->on_full(recording->context);
    }
}

static void note_allocation(recording_t *recording, const program_step_t *event) {
    if (recording->step.kind == KIND_SKIP)
        return;
    bool is_own = inspect_in_own_code(recording->rt);
    recording->step.own_objects += is_own;
    recording->step.own_boxes += is_own && event->is_box;
    objects_allocated(snapshot_objects(recording->snapshot), event->object, is_own);
}

static void on_step(void *context, const program_step_t *event) {
    recording_t *recording = context;
    if (!recording->rt) {
        recording->rt = event->runtime;
        recording->snapshot = snapshot_new(event->runtime);
        /* mcs gives no lines to a member whose body is an expression. */
        bool is_from_mcs = recording->options->compiler == COMPILER_MCS;
        narrow_steps(event->runtime, (step_filter_t){.with_lineless = is_from_mcs});
    }
    host_paths_follow(recording->host_paths, event->runtime);
    transfers_follow(recording->transfers, event);
    switch (event->kind) {
    case STEP_LINE:
    case STEP_CALL:
    case STEP_RETURN:
    case STEP_THROW:
    case STEP_SWITCH: cross_boundary(recording, event); break;
    case STEP_ALLOCATE: note_allocation(recording, event); break;
    case STEP_COLLECTED:
        objects_collected(snapshot_objects(recording->snapshot));
        recording->step.generation = MAX(recording->step.generation, event->generation);
        break;
    default: break;
    }
}

static void on_method(void *context, bool inside) {
    ((recording_t *)context)->in_method = inside;
}

workload_watch_t recording_watch(recording_t *recording) {
    return (workload_watch_t){.context = recording,
                              .on_method = on_method,
                              .on_step = on_step,
                              .output = output_stream(recording->output),
                              .error = output_error_stream(recording->output)};
}

void recording_finish(recording_t *recording) {
    recording->extent.reached_end = recording->step.kind >= KIND_LINE;
    if (recording->extent.reached_end)
        end_step(recording, 0);
}

extent_t recording_extent(const recording_t *recording) {
    extent_t extent = recording->extent;
    extent.hides_folders = host_paths_were_hidden(recording->host_paths);
    return extent;
}

void recording_write(recording_t *recording, json_t *head, sink_t *sink) {
    listings_add(recording->listings, head);
    transfers_add_names(recording->transfers, head);
    g_autofree char *text = json_dumps(head, JSON_COMPACT);
    page_write(sink, text, recording->steps);
}
