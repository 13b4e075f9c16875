#include "waveforms/capture_check.h"

#include "hw/chip.h"
#include "waveforms/pin_text.h"

/* The levels at the start of a capture are taken to have stood this long, so that what was set up
 * before it began breaks no rule. The model's time runs ahead of the capture's by as much. */
#define LEAD_IN NANOSECONDS(1000)

/* No rule reaches further from a strobe than the cycle times, tRC and tWC. */
#define LONGEST_RULE (datasheet[RULE_WRITE_CYCLE].needed)

enum { RD = 1 << PIN_RD, WR = 1 << PIN_WR };

static const pin_group_t D = {PIN_D0, DATA_PINS};

typedef struct checker checker_t;

typedef struct {
    checker_t *checker;
    chip_t *model;
    uint32_t number;
    picoseconds_t time;       /* of the last drive, or when it became inactive */
    picoseconds_t strobed_at; /* the last time that a strobe was not low */
    wires_t captured;
    bool d_is_hidden; /* the model was last told Z for D, because the chip was driving it */
    bool is_active;
} watched_chip_t;

struct checker {
    finding_handler_t *report;
    void *context;
    check_counts_t *counts;
    uint32_t lanes, only_chip;
    bool is_bus;
    bool has_started; /* a simulation's strobes are X until its reset */
    capture_moment_t moment;
    picoseconds_t now, address_since;
    GHashTable *chips;
    /* The few chips that what comes next can affect: see stays_active(). */
    GPtrArray *active;
};

static void on_violation(void *context, const violation_t *violation) {
    watched_chip_t *chip = context;
    checker_t *checker = chip->checker;
    checker->counts->violations++;
    checker->report(checker->context, &checker->moment, chip->number,
                    violation_describe(violation).text);
}

static void destroy_chip(void *item) {
    chip_destroy(((watched_chip_t *)item)->model);
    g_free(item);
}

/* A capture shows D whoever drives it. The model must hear only of the other drivers. */
static void drive(watched_chip_t *chip, picoseconds_t time, wires_t pins) {
    chip->d_is_hidden = pins.high & RD || chip_drives(chip->model, time);
    chip_drive(chip->model, time,
               chip->d_is_hidden ? wires_merge(pins, PINS_D, (wires_t){.z = PINS_D}) : pins);
    chip->time = time;
    chip->captured = pins;
}

/* When the chip lets go of D, what the capture still shows there is someone else's. */
static void reveal_d(watched_chip_t *chip, picoseconds_t until) {
    if (!chip->d_is_hidden || chip->captured.high & RD)
        return;
    picoseconds_t released = chip_next_change(chip->model, chip->time);
    if (released <= until)
        drive(chip, released, chip->captured);
}

static void judge_read(watched_chip_t *chip) {
    checker_t *checker = chip->checker;
    uint64_t violations = checker->counts->violations;
    wires_t expected = pin_group_get(D, chip_sample(chip->model, checker->now));
    wires_t seen = pin_group_get(D, chip->captured);
    uint32_t address = chip->captured.high & PINS_A;
    checker->counts->reads++;
    if (checker->counts->violations > violations || (chip->captured.x | chip->captured.z) & PINS_A)
        return;

    /* Data that comes at the very instant of the sample has no width in a waveform. */
    if (seen.x && chip_next_change(chip->model, checker->now - 1) == checker->now) {
        checker->counts->unknown_reads++;
    } else if (wires_differ(expected, seen) & (~expected.x | seen.z)) {
        g_autofree char *text =
            g_strdup_printf("wrong data: cell 0x%03x holds %s, but D shows %s", address,
                            wires_text(expected, D.count).text, wires_text(seen, D.count).text);
        checker->counts->wrong_reads++;
        checker->report(checker->context, &checker->moment, chip->number, text);
    } else if (expected.x) {
        checker->counts->unknown_reads += expected.x == 0xff;
        chip_set_cell(chip->model, address, seen);
    }
}

static wires_t pins_of(const checker_t *checker, uint32_t number, const capture_moment_t *moment) {
    uint32_t lane = number % checker->lanes;
    wires_t pins =
        pin_group_set(D, moment->pins, pin_group_get((pin_group_t){8 * lane, 8}, moment->d));
    logic_t selected = wires_get(moment->selected, lane);
    if (moment->rank.high != number / checker->lanes || selected == LOGIC_0)
        return wires_merge(pins, PINS_STROBES, (wires_t){0});
    if (selected != LOGIC_1)
        return wires_merge(pins, PINS_STROBES, (wires_t){.x = pins.high | pins.x | pins.z});
    return pins;
}

static bool is_reading(const watched_chip_t *chip) {
    return (chip->captured.high & PINS_STROBES) == RD && pins_have_power(chip->captured);
}

static void step(watched_chip_t *chip) {
    checker_t *checker = chip->checker;
    wires_t pins = pins_of(checker, chip->number, &checker->moment);
    uint32_t changed = wires_differ(pins, chip->captured);
    if (!changed)
        return;
    if (wires_differ(chip->captured, (wires_t){0}) & PINS_STROBES)
        chip->strobed_at = checker->now;
    reveal_d(chip, checker->now);
    /* RD may stay high over many addresses, and one that moves on too soon breaks tRC by itself. */
    bool read_ends =
        changed & RD || (changed & PINS_A && chip_is_accessed(chip->model, checker->now));
    if (is_reading(chip) && read_ends)
        judge_read(chip);
    checker->counts->writes +=
        chip->captured.high & changed & WR && pins_have_power(chip->captured);
    drive(chip, checker->now, pins);
}

static bool activate(checker_t *checker, uint32_t number, GError **error) {
    watched_chip_t *chip = g_hash_table_lookup(checker->chips, GUINT_TO_POINTER(number));
    if (!chip) {
        chip = g_new0(watched_chip_t, 1);
        *chip = (watched_chip_t){.checker = checker, .number = number};
        chip->model = chip_create(on_violation, chip);
        g_hash_table_insert(checker->chips, GUINT_TO_POINTER(number), chip);
        if (!chip->model)
            return FAIL(error, "out of memory");
    }
    if (chip->is_active)
        return true;
    chip->is_active = true;
    g_ptr_array_add(checker->active, chip);
    /* It has been idle on the shared wires, and A has stood there since it last changed. That
     * change counts even if it brought back the address that the chip last saw. */
    wires_t pins = pins_of(checker, number, &checker->moment);
    wires_t idle = wires_merge(pins, PINS_STROBES | PINS_D, (wires_t){.z = PINS_D});
    if (checker->address_since > chip->time)
        drive(chip, checker->address_since, wires_merge(idle, PINS_A, (wires_t){.x = PINS_A}));
    drive(chip, chip->time, idle);
    if (checker->moment.after_gap)
        drive(chip, checker->now - LEAD_IN / 2, pins);
    return true;
}

static bool is_selected(const checker_t *checker, uint32_t number) {
    const capture_moment_t *moment = &checker->moment;
    return !checker->is_bus || (moment->rank.high == number / checker->lanes &&
                                wires_get(moment->selected, number % checker->lanes) != LOGIC_0);
}

/* Once a chip is deselected, the shared wires can break its rules only until A moves on, and only
 * soon after its last strobe. */
static bool stays_active(const watched_chip_t *chip, bool address_moved) {
    const checker_t *checker = chip->checker;
    return is_selected(checker, chip->number) ||
           (!address_moved && checker->now - chip->strobed_at < LONGEST_RULE);
}

static void step_active_chips(checker_t *checker, bool address_moved) {
    for (guint i = 0; i < checker->active->len;) {
        watched_chip_t *chip = checker->active->pdata[i];
        step(chip);
        chip->is_active = stays_active(chip, address_moved);
        if (chip->is_active) {
            i++;
        } else {
            chip->time = checker->now;
            g_ptr_array_remove_index(checker->active, i);
        }
    }
}

/* A read that the capture cuts off is judged if its data was due by then. */
static void judge_last_reads(checker_t *checker) {
    checker->moment.time = checker->moment.until;
    checker->now = checker->moment.until + LEAD_IN;
    for (guint i = 0; i < checker->active->len; i++) {
        watched_chip_t *chip = checker->active->pdata[i];
        if (is_reading(chip) && chip_is_accessed(chip->model, checker->now))
            judge_read(chip);
    }
}

static bool advance(checker_t *checker, const capture_moment_t *moment, GError **error) {
    bool address_moved = wires_differ(checker->moment.pins, moment->pins) & PINS_A;
    if (moment->after_gap) {
        g_ptr_array_set_size(checker->active, 0);
        g_hash_table_remove_all(checker->chips);
        checker->has_started = false;
    }
    checker->moment = *moment;
    checker->now = moment->time + LEAD_IN;
    if (address_moved || moment->after_gap)
        checker->address_since = moment->after_gap ? moment->time : checker->now;
    wires_t first = pins_of(checker, moment->rank.high * checker->lanes, moment);
    checker->has_started |= !((first.x | first.z) & PINS_STROBES) && !moment->rank.x;
    if (!checker->has_started)
        return true;

    for (uint32_t lane = 0; lane < checker->lanes; lane++) {
        uint32_t number = moment->rank.high * checker->lanes + lane;
        bool is_wanted = checker->only_chip == EVERY_CHIP || checker->only_chip == number;
        if (is_wanted && is_selected(checker, number) && !activate(checker, number, error))
            return false;
    }
    step_active_chips(checker, address_moved);
    if (moment->before_gap)
        judge_last_reads(checker);
    return true;
}

bool capture_check(capture_t *capture, uint32_t chip, finding_handler_t *report, void *context,
                   check_counts_t *counts, GError **error) {
    g_autoptr(GHashTable) chips = g_hash_table_new_full(NULL, NULL, NULL, destroy_chip);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    checker_t checker = {
        .report = report,
        .context = context,
        .counts = counts,
        .lanes = capture_lanes(capture),
        .is_bus = capture_is_bus(capture),
        .only_chip = capture_is_bus(capture) ? chip : EVERY_CHIP,
        .chips = chips,
        .active = active,
    };
    *counts = (check_counts_t){0};
    for (const capture_moment_t *moment; (moment = capture_next(capture, error));)
        if (!advance(&checker, moment, error))
            return false;
    return !*error;
}
