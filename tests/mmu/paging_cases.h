/* tests/mmu/paging_cases.h: every combination of directory bits, table bits, access kind, privilege
 * and CR0.WP, and a way to run one on a bare machine of 16MB. qemu_guest.s has the same addresses
 * and the same records. */
#pragma once
#include "mmu/bare.h"
#include "mmu/random.h"

enum {
    CASE_BOARD_BYTES = 16 << 20,
    CASE_ADDRESS = 0x40001234,
    CASE_DIRECTORY = 0x00400000,
    CASE_TABLE = 0x00500000,
    CASE_BIT_21 = 1 << 21, /* reserved in a 4MB entry; otherwise it names a second table */
    CASE_SMALL_CELL = 0x00600234,
    CASE_LARGE_CELL = 0x00801234,
    CASE_SMALL_VALUE = 0x11111111,
    CASE_LARGE_VALUE = 0x22222222,
    CASE_WRITTEN_VALUE = 0x33333333,
    CASE_WP = 1, /* in `mode`, with ERROR_WRITE and ERROR_USER */
    CASE_NO_FAULT = 0xff,
    /* Seven bits of each entry, bit 21 of the directory's, and the three of the mode. */
    CASE_COUNT = 1 << (7 + 7 + 1 + 3),
};

/* Running a case updates its entries, and fills in the rest. */
typedef struct {
    uint32_t directory_entry, table_entry, mode;
    uint32_t error_code, cr2;
    uint32_t value_read, small_cell, large_cell;
} paging_case_t;

/* P, R/W, U/S, A, D, PS and G come from `bits`. The cache and software bits come from `noise`. */
static inline uint32_t case_flags(uint32_t bits, uint32_t noise) {
    return (bits & 7) | (bits >> 3 & 0xf) << 5 | (noise & 0xe18);
}

static inline paging_case_t paging_case(uint32_t number) {
    uint64_t noise = random_mix(number);
    uint32_t upper = case_flags(number >> 7, noise) | (number >> 14 & 1 ? CASE_BIT_21 : 0);
    return (paging_case_t){
        .directory_entry =
            upper | (upper & ENTRY_LARGE ? CASE_LARGE_CELL & -LARGE_BYTES : CASE_TABLE),
        .table_entry = case_flags(number, noise >> 32) | page_base(CASE_SMALL_CELL),
        .mode = number >> 15,
    };
}

static inline paging_case_t run_paging_case(machine_t *machine, paging_case_t one) {
    one.small_cell = CASE_SMALL_VALUE;
    one.large_cell = CASE_LARGE_VALUE;
    paddr_t table = CASE_TABLE | (one.directory_entry & CASE_BIT_21);
    const struct {
        paddr_t at;
        uint32_t *word;
    } words[] = {
        {entry_address(CASE_DIRECTORY, directory_index(CASE_ADDRESS)), &one.directory_entry},
        {entry_address(table, table_index(CASE_ADDRESS)), &one.table_entry},
        {CASE_SMALL_CELL, &one.small_cell},
        {CASE_LARGE_CELL, &one.large_cell},
    };
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        bare_write(machine, words[i].at, words[i].word, sizeof(uint32_t));
    bare_load_cr3(machine, CASE_DIRECTORY);
    bare_invlpg(machine, CASE_ADDRESS);
    bare_set_wp(machine, one.mode & CASE_WP);

    bool write = one.mode & ERROR_WRITE;
    uint32_t written = CASE_WRITTEN_VALUE;
    probe_response_t response = bare_access(
        machine, one.mode & ERROR_USER ? MODE_USER : MODE_SUPERVISOR, write ? CPU_WRITE : CPU_READ,
        CASE_ADDRESS, write ? &written : &one.value_read, sizeof written);
    one.error_code = response.fault ? response.error_code : CASE_NO_FAULT;
    one.cr2 = response.fault ? response.cr2 : 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        bare_read(machine, words[i].at, words[i].word, sizeof(uint32_t));
    return one;
}
