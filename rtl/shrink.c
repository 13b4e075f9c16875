#include "rtl/shrink.h"

#include "workloads/traffic/coherence.h"
#include "workloads/traffic/rewrite.h"

/* Pages are mapped again long before this many operations have passed. */
enum { LONGEST_HISTORY = 1 << 21 };

void traffic_history_add(void *context, const operation_t *operation) {
    traffic_history_t *history = context;
    if (!history->operations)
        history->operations = g_array_new(false, false, sizeof *operation);
    if (history->operations->len == LONGEST_HISTORY) {
        g_array_remove_range(history->operations, 0, LONGEST_HISTORY / 2);
        history->dropped += LONGEST_HISTORY / 2;
    }
    g_array_append_vals(history->operations, operation, 1);
}

/* What the other parts of a try cost, roughly, beside a cycle of the RTL. */
enum { WORK_TO_START = 4000, BYTES_COMPARED_IN_A_CYCLE = 512 };

typedef struct {
    const shrink_job_t *job;
    bool compares_memory;
    GArray *best;           /* the shortest list that is known to differ */
    GArray *performed;      /* the same, with the INVLPGs that coherence adds */
    rtl_verdict_t *verdict; /* on it */
    guint most_performed;   /* a try that performs more than this is of no use */
    uint64_t work; /* done so far, in cycles of the RTL, so that a limit on it is repeatable */
    GError *error;
} shrinker_t;

static GArray *new_list(const operation_t *operations, guint count) {
    GArray *list = g_array_sized_new(false, false, sizeof *operations, count);
    return g_array_append_vals(list, operations, count);
}

static operation_t *at(const GArray *list, guint index) {
    return (operation_t *)list->data + index;
}

static bool is_stopped(const shrinker_t *shrinker) {
    return shrinker->error || shrinker->job->must_stop();
}

/* ---- One try ---- */

static void perform(machine_t *machine, coherence_t *coherence, const operation_t *operation,
                    GArray *performed) {
    uint8_t data[PAGE_BYTES];
    g_array_append_vals(performed, operation, 1);
    machine_port(machine)->site = performed->len;
    operation_perform(machine, operation, data);
    if (coherence)
        coherence_note(coherence, operation);
}

static void perform_all(machine_t *machine, coherence_t *coherence, const GArray *list,
                        GArray *performed) {
    for (guint i = 0; i < list->len && !machine_halted(machine); i++) {
        for (operation_t flush;
             coherence && (flush = coherence_demand(coherence, at(list, i))).kind;)
            perform(machine, coherence, &flush, performed);
        perform(machine, coherence, at(list, i), performed);
    }
}

static bool differs_on(shrinker_t *shrinker, machine_t *machine, coherence_t *coherence,
                       const GArray *list) {
    const shrink_job_t *job = shrinker->job;
    checker_options_t options = {job->match, .skips_memory = !shrinker->compares_memory};
    g_autoptr(lockstep_t) lockstep =
        rtl_model_power_on(job->model, job->seed, true, &shrinker->error)
            ? lockstep_start(machine, job->model, options, &shrinker->error)
            : NULL;
    if (!lockstep)
        return false;
    g_autoptr(GArray) performed = new_list(NULL, 0);
    perform_all(machine, coherence, list, performed);
    const rtl_verdict_t *verdict = lockstep_finish(lockstep);
    shrinker->work += verdict->clocked + WORK_TO_START;
    if (shrinker->compares_memory)
        shrinker->work += job->machine->ram_bytes / BYTES_COMPARED_IN_A_CYCLE;
    if (!verdict->differs || machine_halted(machine) == HALT_TIMING ||
        performed->len > shrinker->most_performed)
        return false;
    *shrinker->verdict = *verdict;
    g_array_unref(shrinker->performed);
    shrinker->performed = g_steal_pointer(&performed);
    return true;
}

/* Takes the list, and keeps it as the best if the RTL differs on it. */
static bool try_list(shrinker_t *shrinker, GArray *taken) {
    g_autoptr(GArray) list = taken;
    if (is_stopped(shrinker))
        return false;
    message_t why = {"the host has no memory"};
    machine_t *machine = machine_create(shrinker->job->machine, &why);
    bool is_coherent = shrinker->job->match == MATCH_RESULTS;
    coherence_t *coherence = machine && is_coherent ? coherence_create(machine) : NULL;
    bool differs = machine && (coherence || !is_coherent)
                       ? differs_on(shrinker, machine, coherence, list)
                       : FAIL(&shrinker->error, "%s", why.text);
    coherence_destroy(coherence);
    machine_destroy(machine);
    if (differs) {
        g_array_unref(shrinker->best);
        shrinker->best = g_steal_pointer(&list);
    }
    return differs;
}

/* ---- Fewer operations ---- */

static bool is_setting(const operation_t *operation) {
    return operation->kind == OPERATION_CR3 || operation->kind == OPERATION_WP ||
           operation->strobe == OPERATION_CR3;
}

/* The operations from `start` to `end`, after the last few earlier ones that set CR3 or CR0.WP. */
static GArray *tail_of(const GArray *all, guint start, guint end) {
    enum { MOST_SETTINGS = 64 };
    GArray *list = new_list(at(all, start), end - start);
    for (guint found = 0; start > 0 && found < MOST_SETTINGS; start--) {
        if (is_setting(at(all, start - 1))) {
            g_array_prepend_vals(list, at(all, start - 1), 1);
            found++;
        }
    }
    return list;
}

/* Most differences need only what came just before them. */
static bool find_tail(shrinker_t *shrinker, const GArray *all, guint end) {
    for (guint length = 32;; length *= 4) {
        if (try_list(shrinker, tail_of(all, end - MIN(length, end), end)))
            return true;
        if (length >= end)
            return false;
    }
}

/* Tries the list without each stretch of this length in turn, from the last. */
static bool remove_stretches(shrinker_t *shrinker, guint length) {
    bool removed = false;
    for (guint end = shrinker->best->len; end > 0;) {
        guint start = end - MIN(length, end);
        removed |= try_list(shrinker,
                            g_array_remove_range(g_array_copy(shrinker->best), start, end - start));
        end = start;
    }
    return removed;
}

/* ---- Plainer operations ---- */

static bool try_instead(shrinker_t *shrinker, guint index, operation_t plainer) {
    if (memcmp(&plainer, at(shrinker->best, index), sizeof plainer) == 0)
        return false;
    GArray *list = g_array_copy(shrinker->best);
    *at(list, index) = plainer;
    return try_list(shrinker, list);
}

/* Tries the operation with one member changed. */
#define TRY_WITH(shrinker, index, member, new_value)        \
    do {                                                    \
        operation_t plainer = *at((shrinker)->best, index); \
        plainer.member = (new_value);                       \
        try_instead(shrinker, index, plainer);              \
    } while (0)

static void simplify_entry(shrinker_t *shrinker, guint index) {
    operation_t entry = *at(shrinker->best, index);
    if (entry.strobe &&
        try_instead(shrinker, index, (operation_t){entry.strobe, .address = entry.operand}))
        return;
    TRY_WITH(shrinker, index, strobe, OPERATION_NONE);
    for (uint32_t bit = ENTRY_USER * 2; bit < PAGE_BYTES; bit *= 2)
        TRY_WITH(shrinker, index, value, plainer.value & ~bit);
    TRY_WITH(shrinker, index, value, plainer.value | FULL_RIGHTS);
}

static void simplify(shrinker_t *shrinker, guint index) {
    operation_t operation = *at(shrinker->best, index);
    if (operation.kind == OPERATION_ENTRY)
        simplify_entry(shrinker, index);
    if (operation.kind == OPERATION_CR3 || operation.kind == OPERATION_INVLPG)
        TRY_WITH(shrinker, index, address, page_base(operation.address));
    if (operation.kind == OPERATION_RESET)
        TRY_WITH(shrinker, index, size, 0);
    if (operation.kind != OPERATION_ACCESS)
        return;
    TRY_WITH(shrinker, index, write, false);
    TRY_WITH(shrinker, index, value, 1);
    if (operation.size > 4)
        TRY_WITH(shrinker, index, size,
                 plainer.write && plainer.value > UINT32_MAX ? MIN(plainer.size, 8) : 4);
    if (operation.accessor == ACCESSOR_SUPERVISOR)
        TRY_WITH(shrinker, index, accessor, ACCESSOR_USER);
}

/* After a reset the directory is at address 0, so a list that uses no other needs no CR3 load. */
static void use_first_directory(shrinker_t *shrinker) {
    for (guint load = 0; load < shrinker->best->len; load++) {
        paddr_t directory = page_base(at(shrinker->best, load)->address);
        if (at(shrinker->best, load)->kind != OPERATION_CR3 || directory == 0)
            continue;
        GArray *list = g_array_copy(shrinker->best);
        for (operation_t *each = at(list, 0); each < at(list, list->len); each++)
            if ((each->kind == OPERATION_CR3 || each->kind == OPERATION_ENTRY) &&
                page_base(each->address) == directory)
                each->address -= directory;
        try_list(shrinker, list);
    }
}

static void reduce(shrinker_t *shrinker) {
    for (guint length = shrinker->best->len / 2; length > 1;
         length = MIN(length, shrinker->best->len) / 2)
        remove_stretches(shrinker, length);
    do {
        while (remove_stretches(shrinker, 1))
            continue;
        use_first_directory(shrinker);
        for (guint index = 0; index < shrinker->best->len; index++)
            simplify(shrinker, index);
    } while (remove_stretches(shrinker, 3) + remove_stretches(shrinker, 2) +
                 remove_stretches(shrinker, 1) >
             0);
}

/* ---- Other operations ---- */

static void try_rewriting(shrinker_t *shrinker, random_t *random) {
    const GArray *now = shrinker->performed;
    g_autoptr(GArray) list = new_list(at(now, 0), now->len);
    g_array_set_size(list, rewrite_at_random(at(list, 0), list->len, random));
    shrinker->most_performed = now->len;
    if (list->len < now->len || memcmp(list->data, now->data, now->len * sizeof(operation_t)) != 0)
        try_list(shrinker, g_steal_pointer(&list));
}

/* The list grows at first, because the entries of the old accesses are still in it. */
static void try_plain_fills(shrinker_t *shrinker, random_t *random) {
    g_autoptr(GArray) before = g_array_copy(shrinker->performed);
    GArray *list = g_array_set_size(g_array_copy(before), before->len + MOST_NEW_OPERATIONS);
    g_array_set_size(list, rewrite_with_plain_fills(at(list, 0), before->len, random));
    shrinker->most_performed = G_MAXUINT;
    if (!try_list(shrinker, list))
        return;
    remove_stretches(shrinker, 1);
    if (shrinker->performed->len > before->len)
        try_list(shrinker, g_steal_pointer(&before));
}

/* A fault that needs many entries in the TLB leaves a long list, from which no one operation can
 * go. So this wanders among lists that are no longer and still differ, until it finds a short one.
 */
static void condense(shrinker_t *shrinker) {
    enum { SHORT_LIST = 19, MOST_WORK = 150000000 };
    if (shrinker->performed->len <= SHORT_LIST)
        return;
    random_t random = {random_mix(shrinker->job->seed)};
    uint64_t limit = shrinker->work + MOST_WORK;
    while (shrinker->performed->len > SHORT_LIST && shrinker->work < limit &&
           !is_stopped(shrinker)) {
        if (random_one_in(&random, 8))
            try_plain_fills(shrinker, &random);
        else
            try_rewriting(shrinker, &random);
    }
    shrinker->most_performed = shrinker->performed->len;
    reduce(shrinker);
}

GArray *shrink(const shrink_job_t *job, const traffic_history_t *history, rtl_verdict_t *verdict,
               GError **error) {
    shrinker_t shrinker = {job,
                           verdict->is_in_memory,
                           new_list(NULL, 0),
                           new_list(NULL, 0),
                           .verdict = verdict,
                           .most_performed = G_MAXUINT};
    g_autoptr(GArray) all =
        history->operations ? g_array_ref(history->operations) : new_list(NULL, 0);
    /* The model ran on past the difference. A site is only the low 32 bits of a number. */
    uint32_t blamed = verdict->access.site - (uint32_t)history->dropped;
    bool has_blame = verdict->access.command && blamed < all->len;
    bool found =
        (has_blame && find_tail(&shrinker, all, blamed)) || find_tail(&shrinker, all, all->len);
    if (found) {
        reduce(&shrinker);
        condense(&shrinker);
    }
    g_array_unref(shrinker.best);
    if (found && !shrinker.error)
        return shrinker.performed;
    g_array_unref(shrinker.performed);
    if (shrinker.error)
        g_propagate_error(error, shrinker.error);
    else
        g_set_error(error, TENPIN_ERROR, 0, "the last %u operations alone do not repeat it",
                    all->len);
    return NULL;
}
