#include "waveforms/capture_check.h"

#include <string.h>

#include "waveforms/pin_text.h"

typedef struct checker checker_t;

/* One chip of a bus, or one byte lane of a lone SRAM. */
typedef struct {
    watched_chip_t watched;
    checker_t *checker;
    uint32_t number, rank, lane;
    picoseconds_t strobed_at; /* the last time that a strobe was not low */
    bool is_active;
} member_t;

struct checker {
    const check_config_t *config;
    check_counts_t *counts;
    capture_shape_t shape;
    picoseconds_t longest_rule;
    /* The levels at the start of a capture are taken to have stood this long, so that what was set
     * up before it began breaks no rule. The model's time runs ahead of the capture's by as much.
     */
    picoseconds_t lead_in;
    bool has_started; /* a simulation's inputs are X until its reset */
    capture_moment_t moment;
    picoseconds_t now, address_since;
    GHashTable *members;
    member_t *last_of_lane[4]; /* saves most look-ups in `members` */
    /* The few members that what comes next can affect: see stays_active(). */
    GPtrArray *active;
    /* What the lanes of a lone SRAM have found at this moment, so that each thing counts once. */
    GArray *violations;
    bool wrote;
    read_outcome_t read;
};

static void report(const member_t *member, const char *text) {
    const checker_t *checker = member->checker;
    checker->config->report(checker->config->context, &checker->moment, member->number, text);
}

static void on_violation(void *context, const violation_t *found) {
    const member_t *member = context;
    checker_t *checker = member->checker;
    violation_t violation = *found;
    violation.lane = checker->shape.is_bus ? 0 : member->lane;
    message_t message = violation_describe(&violation);
    for (guint i = 0; i < checker->violations->len; i++)
        if (strcmp(g_array_index(checker->violations, message_t, i).text, message.text) == 0)
            return;
    if (!checker->shape.is_bus)
        g_array_append_val(checker->violations, message);
    checker->counts->violations[violation.rule]++;
    report(member, message.text);
}

static void report_data(const member_t *member, const access_t *access) {
    capture_shape_t shape = member->checker->shape;
    uint32_t bits = member->watched.data_bits;
    g_autofree char *wires =
        shape.is_bus || shape.lanes == 1
            ? g_strdup("D")
            : g_strdup_printf("D[%u:%u]", 8 * member->lane + bits - 1, 8 * member->lane);
    g_autofree char *text = g_strdup_printf("%s data: cell 0x%0*x holds %s, but %s shows %s",
                                            access->read == READ_WRONG ? "wrong" : "doubtful",
                                            (int)(shape.address_bits + 3) / 4, access->address,
                                            wires_text(access->expected, bits).text, wires,
                                            wires_text(access->seen, bits).text);
    report(member, text);
}

static void count_accesses(checker_t *checker) {
    checker->counts->writes += checker->wrote;
    checker->counts->reads[checker->read] += checker->read != READ_NONE;
    checker->wrote = false;
    checker->read = READ_NONE;
}

static void note_access(const member_t *member, const access_t *access) {
    checker_t *checker = member->checker;
    if (access->read >= READ_DOUBTFUL)
        report_data(member, access);
    checker->wrote |= access->wrote;
    checker->read = MAX(checker->read, access->read);
    if (checker->shape.is_bus)
        count_accesses(checker);
}

static void destroy_member(void *member) {
    chip_destroy(((member_t *)member)->watched.model);
    g_free(member);
}

/* The chips of a bus have no CS: the board gates their strobes. */
static inline sram_pins_t pins_of(const checker_t *checker, uint32_t rank, uint32_t lane) {
    const capture_moment_t *moment = &checker->moment;
    wires_t byte = pin_group_get((pin_group_t){8 * lane, 8}, moment->d);
    sram_pins_t pins = {
        .pins = pin_group_set((pin_group_t){PIN_D0, DATA_PINS},
                              wires_merge(moment->pins, PINS_A, moment->a), byte),
        .upper_a = wires_merge(moment->a, PINS_A, (wires_t){0}),
        .cs = wires_get(moment->selected, checker->shape.is_bus ? lane : 0),
        .be = wires_get(moment->enabled, lane),
    };
    if (checker->shape.is_bus) {
        pins.cs = moment->rank.high == rank ? pins.cs : LOGIC_0;
        if (pins.cs != LOGIC_1)
            pins.pins = chip_gate(&checker->config->rules.part, &pins);
        pins.cs = LOGIC_1;
    }
    return pins;
}

static void step(member_t *member) {
    checker_t *checker = member->checker;
    sram_pins_t pins = pins_of(checker, member->rank, member->lane);
    if (memcmp(&pins, &member->watched.captured, sizeof pins) == 0)
        return;
    if (wires_differ(member->watched.gated, (wires_t){0}) & PINS_STROBES)
        member->strobed_at = checker->now;
    access_t access = {0};
    watched_chip_step(&member->watched, checker->now, &pins, &access);
    if (access.wrote || access.read)
        note_access(member, &access);
}

static member_t *find_member(checker_t *checker, uint32_t rank, uint32_t lane) {
    member_t **last = &checker->last_of_lane[lane];
    uint32_t number = rank * checker->shape.lanes + lane;
    if ((*last && (*last)->number == number) ||
        (*last = g_hash_table_lookup(checker->members, GUINT_TO_POINTER(number))))
        return *last;
    member_t *member = *last = g_new0(member_t, 1);
    const check_rules_t *rules = &checker->config->rules;
    *member = (member_t){.watched = {.model = chip_create_part(&rules->part, on_violation, member),
                                     .rules = rules,
                                     .data_bits = MIN(8, checker->shape.data_bits - 8 * lane)},
                         .checker = checker,
                         .number = number,
                         .rank = rank,
                         .lane = lane};
    g_hash_table_insert(checker->members, GUINT_TO_POINTER(number), member);
    return member;
}

static void activate(member_t *member) {
    checker_t *checker = member->checker;
    watched_chip_t *chip = &member->watched;
    member->is_active = true;
    g_ptr_array_add(checker->active, member);
    /* It has been idle on the shared wires, and A has stood there since it last changed. That
     * change counts even if it brought back the address that the chip last saw. */
    sram_pins_t pins = pins_of(checker, member->rank, member->lane);
    sram_pins_t idle = pins;
    idle.pins = wires_merge(pins.pins, PINS_STROBES | PINS_D, (wires_t){.z = PINS_D});
    if (checker->address_since > chip->time) {
        sram_pins_t moving = idle;
        moving.pins = wires_merge(idle.pins, PINS_A, (wires_t){.x = PINS_A});
        watched_chip_drive(chip, checker->address_since, &moving);
    }
    watched_chip_drive(chip, chip->time, &idle);
    if (checker->moment.after_gap)
        watched_chip_drive(chip, checker->now - checker->lead_in / 2, &pins);
}

static bool is_selected(const checker_t *checker, uint32_t rank, uint32_t lane) {
    const capture_moment_t *moment = &checker->moment;
    return !checker->shape.is_bus ||
           (moment->rank.high == rank && wires_get(moment->selected, lane) != LOGIC_0);
}

/* Once a chip is deselected, the shared wires can break its rules only until A moves on, and only
 * soon after its last strobe. */
static bool stays_active(const member_t *member, bool address_moved) {
    const checker_t *checker = member->checker;
    return is_selected(checker, member->rank, member->lane) ||
           (!address_moved && checker->now - member->strobed_at < checker->longest_rule);
}

static void step_active_members(checker_t *checker, bool address_moved) {
    for (guint i = 0; i < checker->active->len;) {
        member_t *member = checker->active->pdata[i];
        step(member);
        member->is_active = stays_active(member, address_moved);
        if (member->is_active) {
            i++;
        } else {
            member->watched.time = checker->now;
            g_ptr_array_remove_index(checker->active, i);
        }
    }
    count_accesses(checker);
    if (checker->violations->len)
        g_array_set_size(checker->violations, 0);
}

static bool stop(checker_t *checker, GError **error) {
    checker->moment.time = checker->moment.until;
    for (guint i = 0; i < checker->active->len; i++) {
        member_t *member = checker->active->pdata[i];
        access_t access = {0};
        watched_chip_stop(&member->watched, checker->moment.until + checker->lead_in, &access);
        note_access(member, &access);
    }
    count_accesses(checker);
    GHashTableIter members;
    g_hash_table_iter_init(&members, checker->members);
    for (void *member; g_hash_table_iter_next(&members, NULL, &member);)
        if (chip_lacked_memory(((member_t *)member)->watched.model))
            return FAIL(error, "out of memory");
    return true;
}

/* Whether some lane has known strobes, and an address if it is being read. */
static bool has_known_inputs(const checker_t *checker) {
    const capture_moment_t *moment = &checker->moment;
    for (uint32_t lane = 0; lane < checker->shape.lanes && !moment->rank.x; lane++) {
        sram_pins_t pins = pins_of(checker, moment->rank.high, lane);
        wires_t gated = chip_gate(&checker->config->rules.part, &pins);
        bool only_reads = (gated.high & PINS_STROBES) == 1 << PIN_RD;
        if (!((gated.x | gated.z) & PINS_STROBES) && !(only_reads && moment->a.x | moment->a.z))
            return true;
    }
    return false;
}

static bool advance(checker_t *checker, const capture_moment_t *moment, GError **error) {
    bool address_moved = wires_differ(checker->moment.a, moment->a);
    if (moment->after_gap) {
        g_ptr_array_set_size(checker->active, 0);
        g_hash_table_remove_all(checker->members);
        memset((void *)checker->last_of_lane, 0, sizeof checker->last_of_lane);
        checker->has_started = false;
    }
    checker->moment = *moment;
    checker->now = moment->time + checker->lead_in;
    if (address_moved || moment->after_gap)
        checker->address_since = moment->after_gap ? moment->time : checker->now;
    checker->has_started = checker->has_started || has_known_inputs(checker);
    if (!checker->has_started)
        return true;

    uint32_t rank = moment->rank.high;
    uint32_t only_chip = checker->shape.is_bus ? checker->config->chip : EVERY_CHIP;
    for (uint32_t lane = 0; lane < checker->shape.lanes; lane++) {
        bool is_wanted = only_chip == EVERY_CHIP || only_chip == rank * checker->shape.lanes + lane;
        if (!is_wanted || !is_selected(checker, rank, lane))
            continue;
        member_t *member = find_member(checker, rank, lane);
        if (!member->watched.model)
            return FAIL(error, "out of memory");
        if (!member->is_active)
            activate(member);
    }
    step_active_members(checker, address_moved);
    return !moment->before_gap || stop(checker, error);
}

bool capture_check(capture_t *capture, const check_config_t *config, check_counts_t *counts,
                   GError **error) {
    g_autoptr(GHashTable) members = g_hash_table_new_full(NULL, NULL, NULL, destroy_member);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    g_autoptr(GArray) violations = g_array_new(FALSE, FALSE, sizeof(message_t));
    checker_t checker = {
        .config = config,
        .counts = counts,
        .shape = capture_shape(capture),
        .members = members,
        .active = active,
        .violations = violations,
    };
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        checker.longest_rule = MAX(checker.longest_rule, config->rules.part.needed[rule]);
    checker.lead_in = 4 * MAX(checker.longest_rule, NANOSECONDS(250));
    *counts = (check_counts_t){0};
    for (const capture_moment_t *moment; (moment = capture_next(capture, error));)
        if (!advance(&checker, moment, error))
            return false;
    return !*error;
}
