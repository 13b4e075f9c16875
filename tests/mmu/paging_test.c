/* The TLB and the walker on hand-made tables, against docs/paging.md. What the bits of an entry
 * mean is the subject of qemu_test.c. */
#include "tests/mmu/fixture.h"

enum { DIRECTORY = 0x1000, TABLE = 0x2000, DATA = 0x10000, PAGES = 8 };
enum { OPEN = ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_USER };

static void set_entry(machine_t *machine, paddr_t table, uint32_t index, uint32_t entry) {
    bare_write(machine, entry_address(table, index), &entry, sizeof entry);
}

/* Page N is in the Nth frame from DATA. */
static machine_t *build_mapped(uint32_t ways, tlb_policy_t policy) {
    machine_config_t config = board_of(16 << 20);
    config.tlb_sets = 1;
    config.tlb_ways = ways;
    config.tlb_policy = policy;
    machine_t *machine = build(config);
    set_entry(machine, DIRECTORY, 0, TABLE | OPEN);
    for (uint32_t page = 0; page < PAGES; page++)
        set_entry(machine, TABLE, page, (DATA + page * PAGE_BYTES) | OPEN);
    bare_load_cr3(machine, DIRECTORY);
    return machine;
}

static probe_response_t touch(machine_t *machine, cpu_direction_t direction, vaddr_t address) {
    static uint32_t word;
    word = UINT32_MAX;
    return bare_access(machine, MODE_USER, direction, address, &word, sizeof word);
}

static void note_transfer(void *context, const probe_transfer_t *transfer) {
    g_string_append_printf(context, "%c%x ", transfer->write ? 'W' : 'R', transfer->paddr);
}

static probe_response_t assert_transfers(machine_t *machine, cpu_direction_t direction,
                                         vaddr_t address, const char *expected) {
    g_autoptr(GString) seen = g_string_new("");
    probe_t probe = {.context = seen, .transfer = note_transfer};
    assert_true(machine_attach(machine, &probe));
    probe_response_t response = touch(machine, direction, address);
    machine_detach(machine, &probe);
    assert_string_equal(g_strchomp(seen->str), expected);
    return response;
}

/* A digit reads that page, a letter from 'a' writes one, and '-' invalidates the next digit's. */
static void assert_lookups(uint32_t ways, tlb_policy_t policy, const char *steps,
                           const char *expected) {
    machine_t *machine = build_mapped(ways, policy);
    g_autoptr(GString) seen = g_string_new("");
    for (; *steps; steps++) {
        if (*steps == '-') {
            bare_invlpg(machine, (*++steps - '0') * PAGE_BYTES);
            continue;
        }
        uint32_t word = 0;
        bool write = *steps >= 'a';
        uint64_t hits = machine_stats(machine).tlb_hits;
        assert_int_equal(cpu_move(machine_port(machine), write ? CPU_WRITE : CPU_READ,
                                  (*steps - (write ? 'a' : '0')) * PAGE_BYTES, &word, 4),
                         CPU_OK);
        g_string_append_c(seen, machine_stats(machine).tlb_hits > hits ? 'H' : 'm');
    }
    assert_string_equal(seen->str, expected);
    machine_destroy(machine);
}

TEST(the_walk_marks_each_level_in_order_and_only_once) {
    machine_t *machine = build_mapped(4, TLB_FIFO);
    assert_transfers(machine, CPU_READ, 0x1008, "R1000 W1000 R2004 W2004 R11008");
    assert_transfers(machine, CPU_READ, 0x1008, "R11008");
    assert_transfers(machine, CPU_WRITE, 0x1008, "R1000 R2004 W2004 W11008");
    assert_transfers(machine, CPU_WRITE, 0x1008, "W11008");
    assert_int_equal(machine_stats(machine).tlb_misses, 1);
    assert_int_equal(machine_stats(machine).tlb_hits, 3);
    machine_destroy(machine);
}

TEST(an_unwatched_walk_marks_the_directory_too) {
    machine_t *machine = build_mapped(4, TLB_FIFO);
    uint32_t word;
    set_entry(machine, TABLE, 0, DATA | OPEN | ENTRY_ACCESSED);
    bare_read(machine, DATA, &word, sizeof word);
    assert_int_equal(cpu_move(machine_port(machine), CPU_READ, 0, &word, sizeof word), CPU_OK);
    assert_true(bare_peek_translation(machine, 0).directory_entry & ENTRY_ACCESSED);
    machine_destroy(machine);
}

TEST(each_policy_picks_its_own_victims) {
    assert_lookups(2, TLB_FIFO, "010201", "mmHmmm");
    assert_lookups(2, TLB_LRU, "010201", "mmHmHm");
    assert_lookups(2, TLB_FIFO, "01a210", "mmHmHm");
    assert_lookups(2, TLB_LRU, "01a201", "mmHmHm");
    assert_lookups(2, TLB_LRU, "01010021", "mmHHHHmm");
    /* A hole is filled first, and the newcomer is then the youngest. */
    assert_lookups(3, TLB_FIFO, "012-034231", "mmmmmHHm");
}

TEST(both_pages_are_translated_before_either_changes) {
    machine_t *machine = build_mapped(1, TLB_FIFO);
    probe_response_t response =
        assert_transfers(machine, CPU_WRITE, 0x7ffe, "R1000 W1000 R201c W201c R1000 R2020");
    assert_true(response.fault);
    assert_int_equal(response.cr2, 0x8000);
    assert_int_equal(response.error_code, ERROR_USER | ERROR_WRITE);
    assert_true(bare_peek_translation(machine, 0x7000).in_tlb);
    assert_transfers(machine, CPU_WRITE, 0x0fff,
                     "R1000 R2000 W2000 R1000 R2004 W2004 W10fff W11000");

    set_entry(machine, DIRECTORY, 1023, LARGE_BYTES | ENTRY_LARGE | OPEN);
    assert_transfers(machine, CPU_READ, 0xfffffffe, "R1ffc W1ffc R1000 R2000 R7ffffe R10000");
    machine_destroy(machine);
}

TEST(an_entry_stays_stale_until_it_is_flushed_or_refuses) {
    machine_t *machine = build_mapped(4, TLB_FIFO);
    touch(machine, CPU_READ, 0);
    set_entry(machine, TABLE, 0, 0);
    assert_false(touch(machine, CPU_READ, 0).fault);
    assert_true(touch(machine, CPU_WRITE, 0).fault);
    assert_true(touch(machine, CPU_READ, 0).fault);
    assert_int_equal(machine_stats(machine).page_faults, 2);
    machine_destroy(machine);
}

TEST(cr3_spares_global_entries_and_invlpg_takes_a_whole_large_page) {
    machine_t *machine = build_mapped(8, TLB_FIFO);
    set_entry(machine, TABLE, 1, DATA | OPEN | ENTRY_GLOBAL);
    set_entry(machine, DIRECTORY, 1, 0x800000 | OPEN | ENTRY_LARGE | ENTRY_GLOBAL);
    const vaddr_t pages[] = {0x0000, 0x1000, 0x405000, 0x7ff000};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        touch(machine, CPU_READ, pages[i]);
    assert_int_equal(touch(machine, CPU_READ, 0x405678).paddr[0], 0x805678);

    bare_load_cr3(machine, DIRECTORY);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        assert_int_equal(bare_peek_translation(machine, pages[i]).in_tlb, i >= 1);
    bare_invlpg(machine, 0x600123);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        assert_int_equal(bare_peek_translation(machine, pages[i]).in_tlb, i == 1);
    machine_destroy(machine);
}

TEST(an_entry_filled_for_the_supervisor_gives_a_user_nothing) {
    machine_t *machine = build_mapped(4, TLB_FIFO);
    cpu_port_t *port = machine_port(machine);
    uint32_t word = 1;
    set_entry(machine, TABLE, 0, DATA | ENTRY_PRESENT | ENTRY_WRITABLE);
    set_entry(machine, TABLE, 1, DATA | ENTRY_PRESENT | ENTRY_USER);
    assert_false(bare_access(machine, MODE_SUPERVISOR, CPU_WRITE, 0x0000, &word, 4).fault);
    assert_false(bare_access(machine, MODE_SUPERVISOR, CPU_WRITE, 0x1000, &word, 4).fault);
    assert_int_equal(cpu_move(port, CPU_READ, 0x0000, &word, 4), CPU_VIOLATION);
    assert_int_equal(cpu_move(port, CPU_WRITE, 0x1000, &word, 4), CPU_VIOLATION);

    assert_false(bare_access(machine, MODE_SUPERVISOR, CPU_WRITE, 0x1000, &word, 4).fault);
    bare_set_wp(machine, true);
    assert_true(bare_access(machine, MODE_SUPERVISOR, CPU_WRITE, 0x1000, &word, 4).fault);
    machine_destroy(machine);
}

static void assert_peek(const machine_t *machine, vaddr_t address, const char *expected) {
    page_walk_t walk = bare_peek_walk(machine, address);
    g_autoptr(GString) seen = g_string_new("");
    for (uint32_t i = 0; i < walk.level_count; i++)
        g_string_append_printf(seen, "%x:%x ", walk.levels[i].address, walk.levels[i].entry);
    g_string_append_printf(seen, walk.present ? "at %x" : "absent %x", walk.paddr);
    assert_string_equal(seen->str, expected);
}

TEST(a_peek_tells_each_level_and_changes_nothing) {
    machine_t *machine = build_mapped(4, TLB_FIFO);
    machine_t *untouched = build_mapped(4, TLB_FIFO);
    static const uint32_t entries[] = {0x800000 | ENTRY_LARGE | ENTRY_PRESENT,
                                       0x802000 | ENTRY_LARGE | ENTRY_PRESENT, 0x70000000 | OPEN};
    for (uint32_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        set_entry(machine, DIRECTORY, i + 1, entries[i]);
        set_entry(untouched, DIRECTORY, i + 1, entries[i]);
    }
    assert_peek(machine, 0x00003123, "1000:2007 200c:13007 at 13123");
    assert_peek(machine, 0x00009000, "1000:2007 2024:0 absent 0");
    assert_peek(machine, 0x00405123, "1004:800081 at 805123");
    assert_peek(machine, 0x00800000, "1008:802081 absent 0");              /* a reserved bit */
    assert_peek(machine, 0x00c01000, "100c:70000007 70000004:0 absent 0"); /* past the board */
    assert_peek(machine, 0x01000000, "1010:0 absent 0");
    assert_same_machines(machine, untouched);
    machine_destroy(machine);
    machine_destroy(untouched);
}

/* The quick walk prices two reads, so it must leave a 4MB page, which takes one, to the bus. */
TEST(an_unwatched_walk_to_a_large_page_reads_one_entry) {
    machine_t *machine = build_mapped(4, TLB_FIFO);
    uint32_t word = 0;
    set_entry(machine, DIRECTORY, 1, 0x800000 | OPEN | ENTRY_LARGE | ENTRY_ACCESSED);
    bare_write(machine, 0x800000, &word, sizeof word);
    uint64_t reads = machine_stats(machine).bus_reads;
    assert_int_equal(cpu_move(machine_port(machine), CPU_READ, 0x400000, &word, 4), CPU_OK);
    assert_int_equal(machine_stats(machine).bus_reads, reads + 2);
    machine_destroy(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walk_marks_each_level_in_order_and_only_once),
        cmocka_unit_test(an_unwatched_walk_marks_the_directory_too),
        cmocka_unit_test(each_policy_picks_its_own_victims),
        cmocka_unit_test(both_pages_are_translated_before_either_changes),
        cmocka_unit_test(an_entry_stays_stale_until_it_is_flushed_or_refuses),
        cmocka_unit_test(cr3_spares_global_entries_and_invlpg_takes_a_whole_large_page),
        cmocka_unit_test(an_entry_filled_for_the_supervisor_gives_a_user_nothing),
        cmocka_unit_test(a_peek_tells_each_level_and_changes_nothing),
        cmocka_unit_test(an_unwatched_walk_to_a_large_page_reads_one_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
