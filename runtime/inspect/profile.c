#include "runtime/inspect/profile.h"

#include "mmu/machine.h"
#include "runtime/inspect/view.h"
#include "runtime/memory/access.h"

enum {
    CYCLES,
    INSTRUCTIONS,
    TRANSFERS,
    TLB_MISSES,
    BYTES,
    OBJECTS,
    BOXES,
    LIBRARY_BYTES,
    LIBRARY_OBJECTS,
    LIBRARY_BOXES,
    COLLECTIONS,
    MEASURES
};

#define NO_STATEMENT UINT32_MAX

static const char *const MEASURE_NAMES[MEASURES] = {
    "cycles", "instructions",  "transfers",       "tlb_misses",    "bytes",      "objects",
    "boxes",  "library_bytes", "library_objects", "library_boxes", "collections"};

typedef struct {
    uint64_t of[MEASURES];
} cost_t;

typedef struct line {
    place_t place;
    uint64_t runs;
    cost_t cost;
    GPtrArray *calls; /* call_t */
} line_t;

typedef struct {
    const line_t *callee;
    uint64_t count;
    cost_t cost;
} call_t;

typedef struct {
    vaddr_t frame;
    line_t *from; /* NULL if none of the program's own code is below it */
    line_visit_t visit;
    call_t *call;
    cost_t before;
} open_call_t;

/* Where one thread is. */
typedef struct {
    line_t *line;
    line_visit_t visit;
    uint32_t preparing;
    cost_t spent; /* on lines */
    GArray *open; /* open_call_t */
} strand_t;

typedef struct {
    const type_t *type;
    cost_t cost, start_up;
} type_cost_t;

struct profile {
    machine_t *machine;
    runtime_t *rt;
    probe_t probe; /* no context unless traffic is counted */
    bool has_started;
    cost_t total, start_up, elsewhere;
    GHashTable *strands; /* by thread id */
    strand_t *strand;
    uint32_t thread;
    GPtrArray *lines, *types;
    GHashTable *lines_by_place, *lines_by_op, *types_by_type;
    cost_t unborn; /* traffic to an object that has no type yet */
};

/* total += more - less */
static void add_cost(cost_t *total, const cost_t *more, const cost_t *less) {
    for (int i = 0; i < MEASURES; i++)
        total->of[i] += more->of[i] - less->of[i];
}

static const cost_t NOTHING;

static type_cost_t *type_cost(profile_t *profile, const type_t *type) {
    type_cost_t *entry = g_hash_table_lookup(profile->types_by_type, type);
    if (!entry) {
        g_ptr_array_add(profile->types, entry = g_new0(type_cost_t, 1));
        entry->type = type;
        g_hash_table_insert(profile->types_by_type, (void *)type, entry);
    }
    return entry;
}

static bool is_starting_up(const profile_t *profile) {
    return !profile->has_started || profile->strand->preparing;
}

/* NULL for an access to no object, and for the collector's. */
static cost_t *traffic_account(profile_t *profile, vaddr_t address, origin_t origin) {
    if (origin != ORIGIN_HEAP || is_starting_up(profile))
        return NULL;
    if (profile->rt->stats.objects != profile->total.of[OBJECTS])
        return &profile->unborn;
    object_info_t info;
    if (!inspect_object_at(profile->rt, inspect_object_containing(profile->rt, address), &info))
        return NULL;
    return &type_cost(profile, info.type)->cost;
}

static void on_transfer(void *context, const probe_transfer_t *transfer) {
    profile_t *profile = context;
    cost_t *cost = traffic_account(profile, transfer->vaddr, transfer->origin);
    if (!cost)
        return;
    cost->of[TRANSFERS]++;
    cost->of[CYCLES] += cycles_of_transfer(profile->rt->port, transfer->write);
}

static void on_page(void *context, const probe_page_t *page) {
    cost_t *cost = page->tlb_hit ? NULL : traffic_account(context, page->vaddr, page->origin);
    if (cost)
        cost->of[TLB_MISSES]++;
}

static guint hash_place(const void *key) {
    return g_direct_hash(((const place_t *)key)->method) * 31 + ((const place_t *)key)->line;
}

static gboolean places_match(const void *left, const void *right) {
    const place_t *a = left;
    const place_t *b = right;
    return a->method == b->method && a->file == b->file && a->line == b->line;
}

static void free_line(void *line) {
    g_ptr_array_unref(((line_t *)line)->calls);
    g_free(line);
}

static void free_strand(void *strand) {
    g_array_unref(((strand_t *)strand)->open);
    g_free(strand);
}

static void switch_strand(profile_t *profile, uint32_t thread) {
    profile->thread = thread;
    profile->strand = g_hash_table_lookup(profile->strands, GUINT_TO_POINTER(thread));
    if (profile->strand)
        return;
    profile->strand = g_new0(strand_t, 1);
    profile->strand->open = g_array_new(false, false, sizeof(open_call_t));
    g_hash_table_insert(profile->strands, GUINT_TO_POINTER(thread), profile->strand);
}

profile_t *profile_new(machine_t *machine, bool traffic) {
    profile_t *profile = g_new(profile_t, 1);
    *profile = (profile_t){
        .machine = machine,
        .strands = g_hash_table_new_full(NULL, NULL, NULL, free_strand),
        .lines = g_ptr_array_new_with_free_func(free_line),
        .types = g_ptr_array_new_with_free_func(g_free),
        .lines_by_place = g_hash_table_new(hash_place, places_match),
        .lines_by_op = g_hash_table_new(NULL, NULL),
        .types_by_type = g_hash_table_new(NULL, NULL),
    };
    switch_strand(profile, 0);
    if (traffic) {
        profile->probe = (probe_t){.context = profile, .transfer = on_transfer, .page = on_page};
        if (!machine_attach(machine, &profile->probe))
            machine_halt(machine, HALT_HOST, "the machine has too many probes");
    }
    return profile;
}

void profile_free(profile_t *profile) {
    if (profile->probe.context)
        machine_detach(profile->machine, &profile->probe);
    GHashTable *tables[] = {profile->strands, profile->lines_by_place, profile->lines_by_op,
                            profile->types_by_type};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(profile->lines);
    g_ptr_array_unref(profile->types);
    g_free(profile);
}

/* Whether the object that was just allocated comes from a `new` or a box in the program's IL. A
 * native method has no frame, and neither has the runtime when it makes an exception. */
static bool is_made_by_program(const runtime_t *rt) {
    const frame_t *frame = rt->thread ? rt->thread->frame : NULL;
    if (!frame || !frame->body->method || frame->body->method->owner->assembly->in_library ||
        rt->thread->raising)
        return false;
    ir_opcode_t opcode = frame->op->opcode;
    return opcode == IR_NEW_OBJECT || opcode == IR_NEW_VECTOR || opcode == IR_NEW_ARRAY ||
           opcode == IR_BOX;
}

/* Gives what has been spent since the last step to whoever was running. */
static void charge(profile_t *profile, const program_step_t *step) {
    machine_stats_t stats = machine_stats(profile->machine);
    cost_t now = profile->total;
    now.of[CYCLES] = stats.cycles;
    now.of[INSTRUCTIONS] = stats.instructions;
    now.of[TRANSFERS] = stats.bus_reads + stats.bus_writes;
    now.of[TLB_MISSES] = stats.tlb_misses;
    now.of[BYTES] += step->bytes;
    now.of[OBJECTS] += step->kind == STEP_ALLOCATE;
    now.of[BOXES] += step->is_box;
    if (step->kind == STEP_ALLOCATE && !is_made_by_program(profile->rt)) {
        now.of[LIBRARY_BYTES] += step->bytes;
        now.of[LIBRARY_OBJECTS]++;
        now.of[LIBRARY_BOXES] += step->is_box;
    }
    now.of[COLLECTIONS] += step->kind == STEP_COLLECTING;
    strand_t *strand = profile->strand;
    if (is_starting_up(profile) || !strand->line) {
        add_cost(is_starting_up(profile) ? &profile->start_up : &profile->elsewhere, &now,
                 &profile->total);
    } else {
        add_cost(&strand->line->cost, &now, &profile->total);
        add_cost(&strand->spent, &now, &profile->total);
    }
    profile->total = now;
}

static line_t *current_line(profile_t *profile) {
    const ir_op_t *op = profile->rt->thread->frame->op;
    line_t *line = g_hash_table_lookup(profile->lines_by_op, op);
    if (line)
        return line;
    place_t place = inspect_place(profile->rt);
    if (!(line = g_hash_table_lookup(profile->lines_by_place, &place))) {
        g_ptr_array_add(profile->lines, line = g_new(line_t, 1));
        *line = (line_t){.place = place, .calls = g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_insert(profile->lines_by_place, &line->place, line);
    }
    g_hash_table_insert(profile->lines_by_op, (void *)op, line);
    return line;
}

/* Ends each call whose frame lies below the address, whether it returned or was unwound. */
static void close_calls(strand_t *strand, vaddr_t below) {
    while (strand->open->len) {
        const open_call_t *open = &g_array_index(strand->open, open_call_t, strand->open->len - 1);
        if (open->frame >= below)
            return;
        if (open->call)
            add_cost(&open->call->cost, &strand->spent, &open->before);
        strand->line = open->from;
        strand->visit = open->visit;
        strand->open->len--;
    }
}

static call_t *count_call(line_t *from, const line_t *callee) {
    guint index = 0;
    while (index < from->calls->len && ((call_t *)from->calls->pdata[index])->callee != callee)
        index++;
    if (index == from->calls->len)
        g_ptr_array_add(from->calls, g_new0(call_t, 1));
    call_t *call = from->calls->pdata[index];
    call->callee = callee;
    call->count++;
    return call;
}

static void follow_own_code(profile_t *profile, step_kind_t kind) {
    strand_t *strand = profile->strand;
    const frame_t *frame = profile->rt->thread->frame;
    vaddr_t fp = frame->registers[REGISTER_FP];
    profile->has_started = true;
    strand->preparing = 0;
    /* A return ends this frame's call, and a new call ends any earlier one at the same place. */
    close_calls(strand, kind == STEP_LINE ? fp : fp + 1);
    if (kind == STEP_RETURN)
        return;
    line_t *line = current_line(profile);
    if (kind == STEP_CALL) {
        open_call_t open = {fp, strand->line, strand->visit,
                            strand->line ? count_call(strand->line, line) : NULL, strand->spent};
        g_array_append_val(strand->open, open);
        strand->visit.il_offset = NO_STATEMENT;
    } else if (line == strand->line && strand->visit.il_offset != NO_STATEMENT) {
        line->runs += line_begins_again(&strand->visit, frame_il_offset(frame));
    } else {
        line->runs++;
        strand->visit = (line_visit_t){.il_offset = frame_il_offset(frame)};
    }
    strand->line = line;
}

static void count_allocation(profile_t *profile, const program_step_t *step) {
    type_cost_t *entry = type_cost(profile, step->type);
    profile->unborn.of[BYTES] = step->bytes;
    profile->unborn.of[OBJECTS] = 1;
    add_cost(is_starting_up(profile) ? &entry->start_up : &entry->cost, &profile->unborn, &NOTHING);
    profile->unborn = NOTHING;
}

void profile_step(profile_t *profile, const program_step_t *step) {
    profile->rt = step->runtime;
    charge(profile, step);
    if (step->thread != profile->thread)
        switch_strand(profile, step->thread);
    switch (step->kind) {
    case STEP_LINE:
    case STEP_CALL:
    case STEP_RETURN: follow_own_code(profile, step->kind); break;
    case STEP_ALLOCATE: count_allocation(profile, step); break;
    case STEP_PREPARING: profile->strand->preparing++; break;
    case STEP_PREPARED: profile->strand->preparing -= profile->strand->preparing > 0; break;
    default: break;
    }
}

static json_t *describe_cost(json_t *report, const cost_t *cost) {
    for (int i = 0; i < MEASURES; i++)
        set_number(report, MEASURE_NAMES[i], (int64_t)cost->of[i]);
    return report;
}

static json_t *add_line(json_t *list, const line_t *line, const char *key, uint64_t count) {
    json_t *report = add_item(list);
    set_text(report, "method", line->place.name);
    set_text(report, "file", line->place.file);
    set_number(report, "line", line->place.line);
    set_number(report, key, (int64_t)count);
    return report;
}

/* With what the calls that are still open have cost so far. */
static GHashTable *costs_of_open_calls(const profile_t *profile) {
    GHashTable *costs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter strands;
    g_hash_table_iter_init(&strands, profile->strands);
    for (strand_t *strand = NULL; g_hash_table_iter_next(&strands, NULL, (void **)&strand);) {
        for (guint i = 0; i < strand->open->len; i++) {
            const open_call_t *open = &g_array_index(strand->open, open_call_t, i);
            cost_t *cost = g_hash_table_lookup(costs, open->call);
            if (!cost)
                g_hash_table_insert(costs, open->call, cost = g_new0(cost_t, 1));
            add_cost(cost, &strand->spent, &open->before);
        }
    }
    return costs;
}

static void describe_lines(const profile_t *profile, json_t *list) {
    g_autoptr(GHashTable) open = costs_of_open_calls(profile);
    for (guint i = 0; i < profile->lines->len; i++) {
        const line_t *line = profile->lines->pdata[i];
        json_t *report = describe_cost(add_line(list, line, "runs", line->runs), &line->cost);
        json_t *calls = add_list(report, "calls");
        for (guint j = 0; j < line->calls->len; j++) {
            const call_t *call = line->calls->pdata[j];
            const cost_t *so_far = g_hash_table_lookup(open, call);
            cost_t cost = call->cost;
            add_cost(&cost, so_far ? so_far : &NOTHING, &NOTHING);
            describe_cost(add_line(calls, call->callee, "count", call->count), &cost);
        }
    }
    sort_by(list, "cycles", true);
}

static void describe_types(const profile_t *profile, json_t *list) {
    for (guint i = 0; i < profile->types->len; i++) {
        const type_cost_t *entry = profile->types->pdata[i];
        json_t *row = add_type_row(profile->rt, list, entry->type);
        static const int SHOWN[] = {BYTES, OBJECTS, TRANSFERS, TLB_MISSES, CYCLES};
        for (size_t j = 0; j < (profile->probe.context ? G_N_ELEMENTS(SHOWN) : 2); j++)
            set_number(row, MEASURE_NAMES[SHOWN[j]], (int64_t)entry->cost.of[SHOWN[j]]);
        set_number(row, "start_up_bytes", (int64_t)entry->start_up.of[BYTES]);
        set_number(row, "start_up_objects", (int64_t)entry->start_up.of[OBJECTS]);
    }
    sort_by(list, profile->probe.context ? "transfers" : "bytes", true);
}

json_t *profile_report(const profile_t *profile) {
    json_t *report = json_object();
    json_object_set_new(report, "total", describe_cost(json_object(), &profile->total));
    json_object_set_new(report, "start_up", describe_cost(json_object(), &profile->start_up));
    json_object_set_new(report, "elsewhere", describe_cost(json_object(), &profile->elsewhere));
    describe_lines(profile, add_list(report, "lines"));
    describe_types(profile, add_list(report, "types"));
    return report;
}
