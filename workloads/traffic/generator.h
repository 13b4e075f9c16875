/* workloads/traffic/generator.h: what the two halves of random traffic share. Hunts set up one
 * exact situation each, and between them the background does anything at all to the same pages.
 *
 * Each statement draws at most one number: C leaves the order within an expression open. */
#pragma once
#include "mmu/random.h"
#include "workloads/traffic/coherence.h"
#include "workloads/traffic/traffic.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(traffic, array) ((array)[below(traffic, COUNT(array))])

enum { DIRECTORIES = 3, TABLES = 4, DATA_FRAMES = 24, KNOWN_PAGES = 128, RECENT_PAGES = 8 };
enum { MOST_HUNTS = 512 };

typedef struct {
    uint8_t kind, variant;
} hunt_t;

typedef struct {
    machine_t *machine;
    traffic_options_t options;
    random_t random;
    uint32_t ram_bytes;
    uint8_t *expected;      /* what each cell should hold; page tables apart */
    coherence_t *coherence; /* NULL unless the traffic is coherent */
    coverage_meter_t meter;
    traffic_report_t report;

    /* The first directory is at address 0, where CR3 points after a reset. */
    paddr_t directories[DIRECTORIES], tables[TABLES], frames[DATA_FRAMES];
    bool may_lead_to_table[TABLE_ENTRIES]; /* by the table index of a page */
    paddr_t cr3;
    bool write_protect;
    vaddr_t known[KNOWN_PAGES], recent[RECENT_PAGES]; /* pages that the background uses */

    hunt_t hunts[MOST_HUNTS]; /* each is run once, in a random order, and then all again */
    uint32_t hunt_count, hunts_left;
    uint32_t next_set;
} traffic_t;

static inline uint32_t below(traffic_t *traffic, uint32_t bound) {
    return random_below(&traffic->random, bound);
}

static inline bool one_in(traffic_t *traffic, uint32_t count) {
    return random_one_in(&traffic->random, count);
}

/* ---- generator.c ---- */

void generator_choose_frames(traffic_t *traffic);
bool is_table_frame(const traffic_t *traffic, paddr_t address);

/* It does nothing once the traffic is over, nor an access that would reach a page table. */
probe_response_t perform(traffic_t *traffic, operation_t operation);
bool is_over(const traffic_t *traffic);

/* An access by anyone, in either direction, with random data. */
operation_t pick_access(traffic_t *traffic, uint32_t address, uint32_t size);
vaddr_t pick_new_page(traffic_t *traffic);
paddr_t pick_frame(traffic_t *traffic);
paddr_t pick_large_frame(traffic_t *traffic);
paddr_t pick_frame_past_board(traffic_t *traffic, uint32_t alignment);

/* The bits of an entry other than P, R/W, U/S and PS. */
uint32_t pick_other_flags(traffic_t *traffic);

static inline operation_t entry_write(paddr_t table, uint32_t index, uint32_t entry) {
    return (operation_t){OPERATION_ENTRY, .address = entry_address(table, index), .value = entry};
}

void load_cr3(traffic_t *traffic, paddr_t directory);
void set_write_protect(traffic_t *traffic, bool level);

/* ---- background.c and hunts.c ---- */

void background_step(traffic_t *traffic);

void hunts_list(traffic_t *traffic);
void hunt_next(traffic_t *traffic);
void hunt_missing_reset(traffic_t *traffic);
