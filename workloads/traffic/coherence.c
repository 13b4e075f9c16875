#include "workloads/traffic/coherence.h"

#include "hw/host.h"

enum { PAGE_COUNT = 1 << NUMBER_BITS };

/* The entries that a translation came from. Without a second level, `leaf` is 0. */
typedef struct {
    uint32_t upper, leaf;
} entries_t;

typedef struct {
    entries_t entries;
    bool is_global;
    uint64_t period; /* in which it was last used; 0 if it is not held */
} held_t;

struct coherence {
    const machine_t *machine;
    /* A new period begins at each CR3 load and each reset. */
    uint64_t period, period_of_reset;
    entries_t before[2];           /* of each page of the access under way */
    held_t regions[TABLE_ENTRIES]; /* directory entries, of either kind */
    held_t pages[PAGE_COUNT];      /* 4KB pages */
};

coherence_t *coherence_create(const machine_t *machine) {
    coherence_t *coherence = lazy_allocate(sizeof *coherence);
    if (!coherence)
        return NULL;
    coherence->machine = machine;
    coherence->period = coherence->period_of_reset = 1;
    return coherence;
}

void coherence_destroy(coherence_t *coherence) {
    lazy_free(coherence, sizeof *coherence);
}

static entries_t entries_now(const coherence_t *coherence, vaddr_t address) {
    page_walk_t walk = bare_peek_walk(coherence->machine, address);
    return (entries_t){walk.levels[0].entry, walk.level_count > 1 ? walk.levels[1].entry : 0};
}

static bool is_stale(const coherence_t *coherence, const held_t *held, entries_t now) {
    return held->period >= (held->is_global ? coherence->period_of_reset : coherence->period) &&
           (held->entries.upper != now.upper || held->entries.leaf != now.leaf);
}

operation_t coherence_demand(coherence_t *coherence, const operation_t *next) {
    const vaddr_t parts[] = {next->address, operation_last_part(next)};
    for (int part = 0; operation_translates(next) && part <= (parts[1] != parts[0]); part++) {
        vaddr_t address = parts[part];
        entries_t now = coherence->before[part] = entries_now(coherence, address);
        if (is_stale(coherence, &coherence->regions[directory_index(address)],
                     (entries_t){.upper = now.upper}) ||
            is_stale(coherence, &coherence->pages[address >> PAGE_SHIFT], now))
            return (operation_t){OPERATION_INVLPG, .address = page_base(address)};
    }
    return (operation_t){.kind = OPERATION_NONE};
}

/* The walk may have marked the entry. Any other change came later, from the access's own data. */
static uint32_t as_walked(uint32_t before, uint32_t after) {
    return before | (after & MARKS);
}

static void note_use(coherence_t *coherence, vaddr_t address, entries_t before) {
    enum { GLOBAL_REGION = ENTRY_LARGE | ENTRY_GLOBAL };
    entries_t after = entries_now(coherence, address);
    entries_t used = {as_walked(before.upper, after.upper), as_walked(before.leaf, after.leaf)};
    if (used.upper & ENTRY_PRESENT)
        coherence->regions[directory_index(address)] =
            (held_t){{.upper = used.upper},
                     (used.upper & GLOBAL_REGION) == GLOBAL_REGION,
                     coherence->period};
    if (used.leaf & ENTRY_PRESENT)
        coherence->pages[address >> PAGE_SHIFT] =
            (held_t){used, used.leaf & ENTRY_GLOBAL, coherence->period};
}

static void note_strobe(coherence_t *coherence, operation_kind_t kind, vaddr_t address) {
    if (kind == OPERATION_CR3 || kind == OPERATION_RESET)
        coherence->period++;
    if (kind == OPERATION_RESET)
        coherence->period_of_reset = coherence->period;
    if (kind == OPERATION_INVLPG) {
        coherence->regions[directory_index(address)].period = 0;
        coherence->pages[address >> PAGE_SHIFT].period = 0;
    }
}

void coherence_note(coherence_t *coherence, const operation_t *done) {
    if (done->kind == OPERATION_ENTRY)
        note_strobe(coherence, done->strobe, done->operand);
    else
        note_strobe(coherence, done->kind, done->address);
    if (!operation_translates(done))
        return;
    note_use(coherence, done->address, coherence->before[0]);
    if (operation_last_part(done) != done->address)
        note_use(coherence, operation_last_part(done), coherence->before[1]);
}
