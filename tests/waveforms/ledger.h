/* tests/waveforms/ledger.h: reads traces with none of Tenpin's code, as lists of what happened to
 * each cell. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t chip, a, value, is_write;
} entry_t;

/* Each returns entry_t's, in order. The text is cut up in the reading. */
GArray *ledger_from_csv(char *text, uint32_t lanes);
GArray *ledger_from_bus_vcd(char *text);
GArray *ledger_from_sigrok_csv(char *text, uint32_t chip);

/* Asserts that each read returns what was last written to its cell, or else 0. Returns how many
 * reads found something other than 0. */
unsigned ledger_audit(const GArray *ledger);

void assert_ledgers_equal(const GArray *one, const GArray *other);
