#include "tests/waveforms/ledger.h"

#include <stdlib.h>

#include "tests/support/test.h"

static GArray *new_ledger(void) {
    return g_array_new(FALSE, FALSE, sizeof(entry_t));
}

static void enter(GArray *ledger, uint32_t chip, uint32_t a, uint32_t value, bool is_write) {
    entry_t entry = {chip, a, value & 0xff, is_write};
    g_array_append_val(ledger, entry);
}

/* Unlike strsep(), this is not made quadratic by the sanitizer's checks of the whole text. */
static char *cut(char **text, char separator) {
    char *start = *text;
    while (**text && **text != separator)
        ++*text;
    if (**text)
        *(*text)++ = '\0';
    return start;
}

static uint32_t number(const char *text, int base) {
    char *end = NULL;
    uint32_t value = (uint32_t)strtoul(text, &end, base);
    assert_true(end > text && *end == '\0');
    return value;
}

GArray *ledger_from_csv(char *text, uint32_t lanes) {
    enum { CYCLE, OP, VADDR, PADDR, SIZE, DATA, CHIP, A, ORIGIN, COLUMNS };
    GArray *ledger = new_ledger();
    assert_string_equal(cut(&text, '\n'), "cycle,op,vaddr,paddr,size,data,chip,a,origin,source");
    for (uint32_t earliest = 0; *text;) {
        char *row = cut(&text, '\n');
        char *cells[COLUMNS];
        for (int i = 0; i < COLUMNS; i++)
            cells[i] = cut(&row, ',');
        uint32_t paddr = number(cells[PADDR], 16);
        uint32_t chip = number(cells[CHIP], 10);
        uint32_t a = number(cells[A], 10);
        assert_true(number(cells[CYCLE], 10) >= earliest);
        earliest = number(cells[CYCLE], 10) + 2;
        assert_int_equal(chip, paddr / (1024 * lanes) * lanes + paddr % lanes);
        assert_int_equal(a, paddr / lanes % 1024);
        if (strcmp(cells[ORIGIN], "walker") == 0 || strcmp(cells[ORIGIN], "kernel") == 0)
            assert_string_equal(cells[VADDR], "");
        else
            assert_int_equal(number(cells[VADDR], 16) % 4096, paddr % 4096);
        for (uint32_t i = 0; i < number(cells[SIZE], 10); i++)
            enter(ledger, chip + i, a, number(cells[DATA], 16) >> 8 * i, cells[OP][0] == 'W');
    }
    return ledger;
}

typedef struct {
    uint32_t value, unknown;
} level_t;

enum { BUS_A, BUS_D, BUS_RD, BUS_WR, BUS_RANK, BUS_SELECTED, BUS_OTHER };

static level_t parse_level(const char *bits) {
    level_t level = {0, strchr("xz", bits[0]) ? UINT32_MAX : 0};
    for (; *bits; bits++) {
        level.value = level.value << 1 | (*bits == '1');
        level.unknown = level.unknown << 1 | (*bits != '0' && *bits != '1');
    }
    return level;
}

/* A strobe that falls acts on the levels just before. */
static void enter_strobe(GArray *ledger, const level_t *was, const level_t *is, uint32_t lanes) {
    bool wrote = was[BUS_WR].value && !is[BUS_WR].value;
    if (!wrote && !(was[BUS_RD].value && !is[BUS_RD].value))
        return;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        bool is_selected = was[BUS_SELECTED].value >> lane & 1;
        assert_int_equal(was[BUS_D].unknown >> 8 * lane & 0xff, is_selected ? 0 : 0xff);
        if (is_selected)
            enter(ledger, was[BUS_RANK].value * lanes + lane, was[BUS_A].value,
                  was[BUS_D].value >> 8 * lane, wrote);
    }
}

GArray *ledger_from_bus_vcd(char *text) {
    static const char *const names[] = {"A", "D", "RD", "WR", "rank", "selected"};
    GArray *ledger = new_ledger();
    uint8_t signal_of[256] = {0};
    uint32_t lanes = 0;
    level_t was[BUS_OTHER + 1] = {0};
    level_t is[BUS_OTHER + 1] = {0};
    while (*text) {
        char *line = cut(&text, '\n');
        if (g_str_has_prefix(line, "$var")) {
            g_auto(GStrv) words = g_strsplit(line, " ", 0);
            uint8_t signal = 0;
            while (signal < BUS_OTHER && strcmp(words[4], names[signal]) != 0)
                signal++;
            signal_of[(uint8_t)words[3][0]] = signal;
            lanes = signal == BUS_SELECTED ? number(words[2], 10) : lanes;
        } else if (line[0] == '#') {
            enter_strobe(ledger, was, is, lanes);
            memcpy(was, is, sizeof was);
        } else if (line[0] == 'b') {
            level_t level = parse_level(cut(&line, ' ') + 1);
            is[signal_of[(uint8_t)line[0]]] = level;
        } else if (line[0] && strchr("01xz", line[0])) {
            is[signal_of[(uint8_t)line[1]]] = parse_level((char[]){line[0], '\0'});
        }
    }
    enter_strobe(ledger, was, is, lanes);
    return ledger;
}

GArray *ledger_from_sigrok_csv(char *text, uint32_t chip) {
    enum { RD = 1 << 18, WR = 1 << 19, VCC = 1 << 20, GND = 1 << 21 };
    GArray *ledger = new_ledger();
    assert_contains(text, "A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, D0, D1, D2, D3, D4, D5, D6, D7, "
                          "RD, WR, VCC, GND");
    for (uint32_t was = 0; *text;) {
        const char *row = cut(&text, '\n');
        if (row[0] != '0' && row[0] != '1')
            continue;
        uint32_t is = 0;
        for (int pin = 0; pin < 22; pin++)
            is |= (uint32_t)(row[2 * pin] == '1') << pin;
        assert_int_equal(is & (VCC | GND), VCC);
        if (was & ~is & (RD | WR))
            enter(ledger, chip, was % 1024, was >> 10, was & WR);
        was = is;
    }
    return ledger;
}

unsigned ledger_audit(const GArray *ledger) {
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    unsigned telling_reads = 0;
    for (guint i = 0; i < ledger->len; i++) {
        const entry_t *entry = &g_array_index(ledger, entry_t, i);
        void *cell = GUINT_TO_POINTER(entry->chip * 1024 + entry->a);
        if (entry->is_write)
            g_hash_table_insert(cells, cell, GUINT_TO_POINTER(entry->value));
        else
            assert_int_equal(entry->value, GPOINTER_TO_UINT(g_hash_table_lookup(cells, cell)));
        telling_reads += !entry->is_write && entry->value != 0;
    }
    return telling_reads;
}

void assert_ledgers_equal(const GArray *one, const GArray *other) {
    assert_int_equal(one->len, other->len);
    assert_true(one->len > 0 && memcmp(one->data, other->data, one->len * sizeof(entry_t)) == 0);
}
