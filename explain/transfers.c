#include "explain/transfers.h"

#include <inttypes.h>

#include "runtime/base/map.h"
#include "runtime/runtime.h"
#include "waveforms/recorder.h"

typedef enum {
    CAUSE_PROGRAM,
    CAUSE_WALKER,
    CAUSE_KERNEL,
    CAUSE_COMPILER,
    CAUSE_COLLECTOR,
    CAUSE_LIBRARY,
    CAUSE_COUNT,
} cause_t;

/* How many of each a step keeps. Writes to objects have their own share, since they are what the
 * figure shows, and come after much else. */
static const struct {
    const char *name;
    uint32_t most_others, most_heap_writes;
} CAUSES[CAUSE_COUNT] = {
    {"program", 256, 256}, {"walker", 16, 0},     {"kernel", 6, 0},
    {"compiler", 4, 0},    {"collector", 16, 96}, {"library", 8, 24},
};

/* Each step earns a little of two credits, so that the page's size and the time taken to record it
 * grow no faster than its steps, while a short program has all that it needs. */
enum {
    FIRST_TRANSFER_CREDIT = 30000,
    TRANSFER_CREDIT_PER_STEP = 32,
    PROGRAMS_RESERVE = 4000, /* the last of that credit is not for other causes */
    FIRST_CYCLE_CREDIT = 40000000,
    CYCLE_CREDIT_PER_STEP = 4000,
    MOST_CYCLES_PER_STEP = 8000000,
    CYCLES_BETWEEN_CHECKS = 4000,
    MOST_IN_A_ROW = 32, /* of neighbouring addresses, as when an array is zeroed */
    MOST_PHASES = 3,
};

enum { LOOKUP_NONE, LOOKUP_HIT, LOOKUP_MISS, LOOKUP_FAULT };

typedef struct {
    probe_transfer_t transfer;
    uint32_t shown_data; /* differs from the transfer's where it is part of a folder's name */
    cause_t cause;
    unsigned lookup, phase_count;
    struct {
        uint64_t cycles;
        bus_pins_t pins;
    } phases[MOST_PHASES];
    uint64_t skipped[CAUSE_COUNT]; /* just before it */
} kept_t;

struct transfers {
    machine_t *machine;
    runtime_t *rt;
    host_paths_t *host_paths;
    probe_t probe;
    bool is_attached, is_check_due;
    int64_t transfer_credit, cycle_credit;
    GHashTable *caller_numbers;
    json_t *callers;

    uint32_t preparing; /* how deeply */
    bool is_collecting;
    uint32_t site;
    bool site_is_own;

    struct {
        uint64_t start, watched_until, seen, skipped[CAUSE_COUNT];
        uint32_t kept[CAUSE_COUNT][2], in_a_row;
        vaddr_t next_in_row;
        bool wants_pins, has_just_written;
    } step;
    GArray *kept; /* kept_t */
};

static cause_t cause_of(transfers_t *transfers, const probe_transfer_t *transfer) {
    if (transfers->is_collecting)
        return CAUSE_COLLECTOR;
    if (transfers->rt && transfer->site != transfers->site) {
        transfers->site = transfer->site;
        transfers->site_is_own = inspect_site_is_own(transfers->rt, transfer->site);
    }
    if (!transfers->site_is_own)
        return CAUSE_LIBRARY;
    /* Of all that compiling a method does, this is what the call is there to show. */
    bool patches_slot = transfer->origin == ORIGIN_TYPE && transfer->write &&
                        transfer->data - CODE_BASE < LOADER_BASE - CODE_BASE;
    if (transfers->preparing && !patches_slot)
        return CAUSE_COMPILER;
    if (transfer->origin == ORIGIN_WALKER)
        return CAUSE_WALKER;
    return transfer->origin == ORIGIN_KERNEL ? CAUSE_KERNEL : CAUSE_PROGRAM;
}

/* This is done twice. What is read may be gone by the end of the step, and what is written may not
 * be a whole name until then. */
static void hide_host_paths(const transfers_t *transfers, kept_t *kept) {
    if (kept->transfer.has_vaddr)
        host_paths_hide_copy(transfers->host_paths, kept->transfer.vaddr, &kept->shown_data,
                             kept->transfer.size);
}

static void on_transfer(void *context, const probe_transfer_t *transfer) {
    transfers_t *transfers = context;
    __auto_type step = &transfers->step;
    cause_t cause = cause_of(transfers, transfer);
    step->seen++;
    if (cause == CAUSE_PROGRAM) {
        step->in_a_row = transfer->vaddr == step->next_in_row ? step->in_a_row + 1 : 0;
        step->next_in_row = transfer->vaddr + transfer->size;
    }
    /* A move is reads and writes in turn, which belong together. */
    bool is_sliding = transfer->origin == ORIGIN_GC && (transfer->write || step->has_just_written);
    step->has_just_written = transfer->write;
    bool writes_heap = is_sliding || (transfer->write && transfer->origin == ORIGIN_HEAP);
    uint32_t most = writes_heap ? CAUSES[cause].most_heap_writes : CAUSES[cause].most_others;
    step->wants_pins = step->kept[cause][writes_heap] < most &&
                       (cause != CAUSE_PROGRAM || step->in_a_row < MOST_IN_A_ROW) &&
                       transfers->transfer_credit > (cause == CAUSE_PROGRAM ? 0 : PROGRAMS_RESERVE);
    if (!step->wants_pins) {
        step->skipped[cause]++;
        return;
    }
    kept_t kept = {.transfer = *transfer, .shown_data = transfer->data, .cause = cause};
    hide_host_paths(transfers, &kept);
    memcpy(kept.skipped, step->skipped, sizeof kept.skipped);
    memset(step->skipped, 0, sizeof step->skipped);
    g_array_append_val(transfers->kept, kept);
    step->kept[cause][writes_heap]++;
    transfers->transfer_credit--;
}

static void on_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    (void)cycle;
    transfers_t *transfers = context;
    if (!transfers->step.wants_pins)
        return;
    kept_t *kept = &g_array_index(transfers->kept, kept_t, transfers->kept->len - 1);
    if (kept->phase_count < MOST_PHASES) {
        kept->phases[kept->phase_count].cycles = count;
        kept->phases[kept->phase_count++].pins = *pins;
    }
}

static void on_idle(void *context, uint64_t cycle, uint64_t count, bool asleep) {
    (void)cycle, (void)count, (void)asleep;
    ((transfers_t *)context)->step.wants_pins = false;
}

static unsigned lookup_of(const probe_page_t *page) {
    if (page->fault)
        return LOOKUP_FAULT;
    return page->tlb_hit ? LOOKUP_HIT : LOOKUP_MISS;
}

static void on_page(void *context, const probe_page_t *page) {
    const GArray *all = ((transfers_t *)context)->kept;
    for (guint i = all->len; i-- > 0;) {
        kept_t *kept = &g_array_index(all, kept_t, i);
        if (kept->transfer.cycle < page->cycle)
            return;
        if (kept->transfer.has_vaddr && kept->transfer.vaddr - page->vaddr < page->size)
            kept->lookup = lookup_of(page);
    }
}

transfers_t *transfers_new(machine_t *machine, host_paths_t *host_paths) {
    transfers_t *transfers = g_new0(transfers_t, 1);
    *transfers = (transfers_t){
        .machine = machine,
        .host_paths = host_paths,
        .probe = {.context = transfers,
                  .pins = on_pins,
                  .transfer = on_transfer,
                  .idle = on_idle,
                  .page = on_page},
        .transfer_credit = FIRST_TRANSFER_CREDIT,
        .cycle_credit = FIRST_CYCLE_CREDIT,
        .caller_numbers = g_hash_table_new(NULL, NULL),
        .callers = json_array(),
        .kept = g_array_new(false, false, sizeof(kept_t)),
    };
    return transfers;
}

void transfers_free(transfers_t *transfers) {
    g_hash_table_unref(transfers->caller_numbers);
    json_decref(transfers->callers);
    g_array_unref(transfers->kept);
    g_free(transfers);
}

void transfers_follow(transfers_t *transfers, const program_step_t *step) {
    transfers->rt = step->runtime;
    transfers->is_collecting = step->kind == STEP_COLLECTING;
    if (step->kind == STEP_PREPARING)
        transfers->preparing++;
    else if (step->kind == STEP_PREPARED && transfers->preparing)
        transfers->preparing--;
    else if (step->kind == STEP_LINE)
        transfers->preparing = 0;
}

void transfers_pause(transfers_t *transfers) {
    if (!transfers->is_attached)
        return;
    machine_detach(transfers->machine, &transfers->probe);
    transfers->is_attached = transfers->step.wants_pins = false;
}

static void check_cycles(void *context, uint64_t cycle) {
    transfers_t *transfers = context;
    if (cycle >= transfers->step.watched_until)
        transfers_pause(transfers);
    transfers->is_check_due = transfers->is_attached &&
                              machine_schedule(transfers->machine, cycle + CYCLES_BETWEEN_CHECKS,
                                               check_cycles, transfers);
}

void transfers_begin_step(transfers_t *transfers) {
    uint64_t now = machine_stats(transfers->machine).cycles;
    transfers->transfer_credit += TRANSFER_CREDIT_PER_STEP;
    transfers->cycle_credit = MAX(transfers->cycle_credit, 0) + CYCLE_CREDIT_PER_STEP;
    transfers->step.start = now;
    transfers->step.watched_until =
        now + (uint64_t)MIN(transfers->cycle_credit, MOST_CYCLES_PER_STEP);
    if (!transfers->is_attached)
        transfers->is_attached = machine_attach(transfers->machine, &transfers->probe);
    if (!transfers->is_check_due)
        check_cycles(transfers, now);
}

/* Appends {cause: count, ...} and a comma, unless every count is 0. */
static void append_skipped(GString *text, const uint64_t *skipped, uint64_t unwatched) {
    gsize start = text->len;
    for (cause_t cause = 0; cause < CAUSE_COUNT; cause++)
        if (skipped[cause])
            g_string_append_printf(text, ",\"%s\":%" PRIu64, CAUSES[cause].name, skipped[cause]);
    if (unwatched)
        g_string_append_printf(text, ",\"any cause\":%" PRIu64, unwatched);
    if (text->len > start) {
        text->str[start] = '{';
        g_string_append(text, "},");
    }
}

static size_t caller_number(transfers_t *transfers, uint32_t site) {
    const char *name = transfers->rt ? runtime_describe_site(transfers->rt, site).method : NULL;
    void *number = NULL;
    if (!g_hash_table_lookup_extended(transfers->caller_numbers, name, NULL, &number)) {
        number = GSIZE_TO_POINTER(json_array_size(transfers->callers));
        g_hash_table_insert(transfers->caller_numbers, (void *)name, number);
        g_autofree char *valid = g_utf8_make_valid(name ? name : "the runtime", -1);
        json_array_append_new(transfers->callers, json_string(valid));
    }
    return GPOINTER_TO_SIZE(number);
}

static void append_kept(transfers_t *transfers, GString *text, const kept_t *kept) {
    const probe_transfer_t *transfer = &kept->transfer;
    const bus_pins_t *first = &kept->phases[0].pins;
    g_string_append_printf(text, "[%" PRIu64 ",%d,%" PRId64 ",%u,%u,%u,%d,%d,%zu,%u,%u,%u,%u",
                           transfer->cycle - transfers->step.start, transfer->write,
                           transfer->has_vaddr ? (int64_t)transfer->vaddr : -1, transfer->paddr,
                           transfer->size, kept->shown_data, transfer->origin, kept->cause,
                           caller_number(transfers, transfer->site), kept->lookup, first->rank,
                           first->a, first->selected);
    uint32_t first_lane = transfer->paddr % machine_config(transfers->machine)->lanes;
    uint32_t hidden_wires = (transfer->data ^ kept->shown_data) << DATA_PINS * first_lane;
    for (unsigned i = 0; i < kept->phase_count; i++) {
        const bus_pins_t *pins = &kept->phases[i].pins;
        uint32_t high = pins->d.high ^ (hidden_wires & ~(pins->d.x | pins->d.z));
        g_string_append_printf(text, ",[%" PRIu64 ",%d,%d,%u,%u,%u]", kept->phases[i].cycles,
                               pins->rd, pins->wr, high, pins->d.x, pins->d.z);
    }
    g_string_append(text, "],");
}

void transfers_end_step(transfers_t *transfers, uint64_t count, GString *text) {
    __auto_type step = &transfers->step;
    g_string_append_c(text, '[');
    for (guint i = 0; i < transfers->kept->len; i++) {
        kept_t *kept = &g_array_index(transfers->kept, kept_t, i);
        hide_host_paths(transfers, kept);
        append_skipped(text, kept->skipped, 0);
        append_kept(transfers, text, kept);
    }
    append_skipped(text, step->skipped, count - step->seen);
    if (text->str[text->len - 1] == ',')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, ']');

    uint64_t end = MIN(machine_stats(transfers->machine).cycles, step->watched_until);
    transfers->cycle_credit -= (int64_t)(end - step->start);
    memset(step, 0, sizeof *step);
    g_array_set_size(transfers->kept, 0);
}

void transfers_add_names(const transfers_t *transfers, json_t *head) {
    json_t *origins = json_array();
    json_t *causes = json_array();
    for (origin_t origin = 0; origin <= ORIGIN_REPLAY; origin++)
        json_array_append_new(origins, json_string(origin_name(origin)));
    for (cause_t cause = 0; cause < CAUSE_COUNT; cause++)
        json_array_append_new(causes, json_string(CAUSES[cause].name));
    json_object_update_new(head, json_pack("{so so sO}", "origins", origins, "causes", causes,
                                           "callers", transfers->callers));
}
