/* Address spaces, demand paging and swap. */
#include <signal.h>
#include <sys/resource.h>

#include "tests/mmu/fixture.h"

static cpu_status_t try(process_t *process, cpu_direction_t direction, vaddr_t address) {
    uint32_t word = UINT32_MAX;
    return cpu_move(process_activate(process), direction, address, &word, sizeof word);
}

TEST(a_first_touch_costs_exactly_its_transfers) {
    machine_t *machine = build(machine_default_config());
    process_t *process = process_with_pages(machine, 2);
    assert_int_equal(load(process, BASE), 0);
    store(process, BASE, 7);
    machine_stats_t stats = machine_stats(machine);
    /* Writes: a directory, a table and a page; two entries; two A bits and a D bit; the store.
     * Reads: a walk that faults at once, two whole walks, and the load. */
    assert_int_equal(stats.bus_writes, 3 * 1024 + 2 + 3 + 1);
    assert_int_equal(stats.bus_reads, 1 + 2 * 2 + 1);
    assert_int_equal(stats.cycles, 3 * stats.bus_writes + 2 * stats.bus_reads);
    assert_true(stats.tlb_misses == 1 && stats.tlb_hits == 1 && stats.page_faults == 1);
    assert_int_equal(stats.chips_touched, 12);
    machine_destroy(machine);
}

TEST(faults_that_cannot_be_served_change_nothing) {
    machine_t *machine = build(board_of(1 << 20));
    process_t *process = process_with_pages(machine, 4);
    store(process, page_at(1) - 4, 0x12345678);
    store(process, page_at(2), 9);
    assert_true(process_protect(process, page_at(1), PAGE_BYTES, PROTECT_READ));
    assert_true(process_protect(process, page_at(2), PAGE_BYTES, PROTECT_GUARD));
    assert_true(process_protect(process, page_at(3), PAGE_BYTES, PROTECT_NONE));
    assert_int_equal(try(process, CPU_WRITE, page_at(1) - 2), CPU_VIOLATION);
    assert_int_equal(load(process, page_at(1) - 2), 0x1234);
    assert_int_equal(try(process, CPU_READ, page_at(2)), CPU_GUARD);
    assert_int_equal(try(process, CPU_WRITE, page_at(2)), CPU_GUARD);
    const vaddr_t outside[] = {0, page_at(3), page_at(4), USER_END, 0xfffffffe};
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++)
        assert_int_equal(try(process, CPU_READ, outside[i]), CPU_VIOLATION);
    assert_true(process_protect(process, page_at(2), PAGE_BYTES, PROTECT_READ));
    assert_int_equal(load(process, page_at(2)), 9);

    uint32_t word = 0;
    paddr_t paddr = bare_peek_translation(machine, page_at(2)).paddr;
    bare_access(machine, MODE_SUPERVISOR, CPU_READ, USER_END + paddr, &word, sizeof word);
    assert_int_equal(word, 9);
    machine_destroy(machine);
}

TEST(calls_on_the_wrong_range_are_refused) {
    machine_t *machine = build(board_of(1 << 20));
    process_t *process = process_with_pages(machine, 2);
    assert_false(process_reserve(process, USER_BASE - PAGE_BYTES, PAGE_BYTES, "low"));
    assert_false(process_reserve(process, USER_END - PAGE_BYTES, 2 * PAGE_BYTES, "high"));
    assert_false(process_reserve(process, page_at(8), -(uint32_t)PAGE_BYTES, "wraps"));
    assert_false(process_reserve(process, page_at(8) + 1, PAGE_BYTES, "unaligned"));
    assert_false(process_reserve(process, BASE - PAGE_BYTES, 2 * PAGE_BYTES, "overlaps"));
    assert_false(process_commit(process, page_at(1), 2 * PAGE_BYTES, PROTECT_NONE));
    assert_false(process_map_image(process, BASE, "", UINT32_MAX));
    assert_false(process_release(process, page_at(1)));
    assert_true(process_reserve(process, page_at(2), PAGE_BYTES, "next"));
    assert_false(process_protect(process, page_at(1), 2 * PAGE_BYTES, PROTECT_NONE));
    store(process, page_at(1), 5);

    region_t region;
    assert_true(process_find_region(process, page_at(2) + 9, &region));
    assert_string_equal(region.name, "next");
    assert_false(process_find_region(process, page_at(3), &region));
    assert_int_equal(process_query(process, page_at(0)).state, PAGE_ON_DEMAND);
    assert_int_equal(process_query(process, page_at(1)).state, PAGE_IN_CHIPS);
    assert_int_equal(process_query(process, page_at(2)).state, PAGE_RESERVED);
    assert_true(process_release(process, BASE));
    assert_int_equal(process_query(process, page_at(1)).state, PAGE_FREE);
    assert_int_equal(try(process, CPU_READ, page_at(1)), CPU_VIOLATION);
    machine_destroy(machine);
}

static void assert_region(const process_t *process, uint32_t first, uint32_t pages,
                          const char *name) {
    region_t region;
    assert_true(process_find_region(process, page_at(first), &region));
    assert_int_equal(region.address, page_at(first));
    assert_int_equal(region.size, pages * PAGE_BYTES);
    assert_string_equal(region.name, name);
}

TEST(renaming_splits_and_joins_reservations) {
    machine_t *machine = build(board_of(1 << 20));
    process_t *process = process_with_pages(machine, 8);
    assert_true(process_rename(process, page_at(2), 2 * PAGE_BYTES, "middle"));
    assert_region(process, 0, 2, "pages");
    assert_region(process, 2, 2, "middle");
    assert_region(process, 4, 4, "pages");
    assert_false(process_rename(process, page_at(7), 2 * PAGE_BYTES, "beyond"));
    assert_true(process_rename(process, page_at(1), 4 * PAGE_BYTES, "pages"));
    assert_region(process, 0, 8, "pages");
    machine_destroy(machine);
}

static uint64_t count_faults(replace_t replace, uint32_t frames, const char *pages) {
    machine_config_t config = board_of(1 << 20);
    config.replace = replace;
    config.frames = frames;
    machine_t *machine = build(config);
    process_t *process = process_with_pages(machine, 10);
    for (const char *page = pages; *page; page++) {
        const char *next = strchr(page + 1, *page);
        load(process, page_at(*page - '0'));
        process_foresee(process, page_at(*page - '0'),
                        next ? (uint64_t)(next - pages) : NEVER_AGAIN);
    }
    uint64_t faults = machine_stats(machine).page_faults;
    machine_destroy(machine);
    return faults;
}

TEST(textbook_strings_give_textbook_faults) {
    const char *belady = "123412512345";
    assert_int_equal(count_faults(REPLACE_FIFO, 3, belady), 9);
    assert_int_equal(count_faults(REPLACE_FIFO, 4, belady), 10);
    assert_int_equal(count_faults(REPLACE_LRU, 3, belady), 10);
    assert_int_equal(count_faults(REPLACE_LRU, 4, belady), 8);
    assert_int_equal(count_faults(REPLACE_OPT, 3, belady), 7);
    assert_int_equal(count_faults(REPLACE_OPT, 4, belady), 6);
    const char *twenty = "70120304230321201701";
    assert_int_equal(count_faults(REPLACE_FIFO, 3, twenty), 15);
    assert_int_equal(count_faults(REPLACE_LRU, 3, twenty), 12);
    assert_int_equal(count_faults(REPLACE_OPT, 3, twenty), 9);
    const char *twelve = "232152453252";
    assert_int_equal(count_faults(REPLACE_FIFO, 3, twelve), 9);
    assert_int_equal(count_faults(REPLACE_CLOCK, 3, twelve), 8);
}

static void keep_page(void *context, const probe_page_t *page) {
    *(probe_page_t *)context = *page;
}

TEST(only_changed_pages_are_written_to_swap) {
    machine_config_t config = board_of(1 << 20);
    config.frames = 1;
    machine_t *machine = build(config);
    process_t *process = process_with_pages(machine, 3);
    assert_true(process_map_image(process, page_at(2), "image", 3));
    probe_page_t page;
    probe_t probe = {.context = &page, .page = keep_page};
    assert_true(machine_attach(machine, &probe));

    store(process, page_at(0), 42);
    assert_true(page.fault && page.fill == FILL_ZERO && !page.evicted);
    assert_int_equal(load(process, page_at(2)), 'i' | 'm' << 8 | 'a' << 16);
    assert_true(page.fill == FILL_IMAGE && page.victim == page_at(0) && page.victim_written);
    assert_int_equal(process_query(process, page_at(0)).state, PAGE_IN_SWAP);
    assert_int_equal(load(process, page_at(0)), 42);
    assert_true(page.fill == FILL_SWAP && page.victim == page_at(2) && !page.victim_written);
    assert_int_equal(page.paddr, process_query(process, page_at(0)).frame * PAGE_BYTES);
    load(process, page_at(1));
    assert_int_equal(load(process, page_at(0)), 42);
    assert_true(machine_stats(machine).swap_outs == 1 && machine_stats(machine).swap_ins == 2);
    machine_destroy(machine);
}

TEST(every_frame_is_handed_out_once_and_away_from_the_last) {
    enum { FRAMES = 5 * 512 + 100, PAGES = FRAMES - 4 };
    machine_t *machine = build(board_of(FRAMES * PAGE_BYTES));
    process_t *process = process_with_pages(machine, PAGES);
    for (uint32_t page = 0; page < PAGES; page++)
        store(process, page_at(page), page);
    for (uint32_t page = 1; page < PAGES; page++) {
        assert_int_equal(load(process, page_at(page)), page);
        assert_int_not_equal(process_query(process, page_at(page)).frame,
                             process_query(process, page_at(page - 1)).frame + 1);
    }
    assert_int_equal(machine_stats(machine).swap_outs, 0);
    assert_int_equal(machine_stats(machine).chips_touched, 4 * FRAMES);
    machine_destroy(machine);
}

TEST(the_smallest_board_reaches_every_table_of_the_user_space) {
    machine_t *machine = build(board_of(64 << 10));
    process_t *process = process_with_pages(machine, (USER_END - BASE) / PAGE_BYTES);
    for (vaddr_t address = 2 * BASE - 2; address < USER_END - 2; address += LARGE_BYTES)
        store(process, address, address);
    for (vaddr_t address = 2 * BASE - 2; address < USER_END - 2; address += LARGE_BYTES)
        assert_int_equal(load(process, address), address);
    assert_true(machine_stats(machine).table_swap_ins > 500);
    uint64_t swap_outs = machine_stats(machine).swap_outs;
    assert_true(process_release(process, BASE));
    assert_int_equal(machine_stats(machine).swap_outs, swap_outs);
    machine_destroy(machine);
}

TEST(processes_share_one_address_until_directories_fill_the_board) {
    machine_t *machine = build(board_of(64 << 10));
    process_t *processes[12];
    for (uint32_t i = 0; i < G_N_ELEMENTS(processes); i++) {
        processes[i] = process_with_pages(machine, 2 * TABLE_ENTRIES);
        store(processes[i], 2 * BASE - 2, i << 16 | i);
    }
    assert_null(process_create(machine));
    for (uint32_t i = 0; i < G_N_ELEMENTS(processes); i++)
        assert_int_equal(load(processes[i], 2 * BASE - 2), i << 16 | i);
    process_destroy(processes[11]);
    assert_int_equal(load(process_with_pages(machine, TABLE_ENTRIES), 2 * BASE - 4), 0);
    machine_destroy(machine);
}

/* Returns how many pages were written before the machine halted. */
static uint32_t fill_until_halted(process_t *process) {
    uint32_t page = 0;
    while (try(process, CPU_WRITE, page_at(page)) == CPU_OK)
        page++;
    return page;
}

TEST(a_full_disk_halts_with_the_cause_and_loses_nothing) {
    machine_t *machine = build(board_of(64 << 10));
    process_t *process = process_with_pages(machine, 100);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20 * PAGE_BYTES + 100, usual.rlim_max});
    uint32_t written = fill_until_halted(process);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_int_equal(written, 14 + 20);
    assert_int_equal(machine_halted(machine), HALT_HOST);
    assert_contains(machine_halt_reason(machine), "cannot write the swap file in /");
    assert_contains(machine_halt_reason(machine), "File too large");
    assert_int_equal(try(process, CPU_READ, page_at(written - 1)), CPU_HALTED);
    for (uint32_t page = 0, word; page < written; page++) {
        assert_true(process_peek(process, page_at(page), &word, sizeof word));
        assert_int_equal(word, UINT32_MAX);
    }
    assert_true(process_release(process, BASE));
    machine_destroy(machine);
}

TEST(a_missing_swap_folder_is_named) {
    machine_config_t config = board_of(64 << 10);
    config.swap_directory = "no/such/folder";
    machine_t *machine = build(config);
    assert_int_equal(fill_until_halted(process_with_pages(machine, 100)), 14);
    assert_string_equal(machine_halt_reason(machine),
                        "cannot create the swap file in no/such/folder: No such file or directory");
    machine_destroy(machine);
}

/* Whichever pin of whichever chip fails, the kernel neither hangs nor trusts a damaged entry. */
TEST(broken_page_tables_end_in_a_diagnosis) {
    uint32_t diagnoses = 0;
    for (uint32_t i = 0; i < 64 * 2 * PIN_COUNT; i += 13) {
        fault_t fault = {FAULT_STUCK, i % 64, i / 128, .level = i / 64 % 2};
        machine_config_t config = board_of(64 << 10);
        config.faults = &fault;
        config.fault_count = 1;
        machine_t *machine = build(config);
        process_t *process = process_with_pages(machine, 20);
        for (uint32_t turn = 0; turn < 30; turn++) {
            cpu_status_t status = try(process, CPU_WRITE, page_at(turn % 20));
            assert_int_equal(status, machine_halted(machine) ? CPU_HALTED : CPU_OK);
        }
        if (machine_halted(machine)) {
            assert_int_equal(machine_halted(machine), HALT_CORRUPTED);
            assert_contains(machine_halt_reason(machine), "a page table is corrupted");
            diagnoses++;
        }
        machine_destroy(machine);
    }
    assert_true(diagnoses > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_touch_costs_exactly_its_transfers),
        cmocka_unit_test(faults_that_cannot_be_served_change_nothing),
        cmocka_unit_test(calls_on_the_wrong_range_are_refused),
        cmocka_unit_test(renaming_splits_and_joins_reservations),
        cmocka_unit_test(textbook_strings_give_textbook_faults),
        cmocka_unit_test(only_changed_pages_are_written_to_swap),
        cmocka_unit_test(every_frame_is_handed_out_once_and_away_from_the_last),
        cmocka_unit_test(the_smallest_board_reaches_every_table_of_the_user_space),
        cmocka_unit_test(processes_share_one_address_until_directories_fill_the_board),
        cmocka_unit_test(a_full_disk_halts_with_the_cause_and_loses_nothing),
        cmocka_unit_test(a_missing_swap_folder_is_named),
        cmocka_unit_test(broken_page_tables_end_in_a_diagnosis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
