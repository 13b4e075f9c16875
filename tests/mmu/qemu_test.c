/* The MMU against QEMU's, on every case of paging_cases.h. The guest's memory is a file, which
 * carries the cases in and the results out. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/mmu/fixture.h"
#include "tests/mmu/paging_cases.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

enum {
    GUEST_BYTES = 32 << 20,
    GUEST_COUNT = 0x01000000,
    GUEST_CASES = 0x01001000,
    GUEST_DONE = 33
};

#ifdef __x86_64__
#define X86_TOOL(name) name
#else
#define X86_TOOL(name) "x86_64-linux-gnu-" name
#endif

static const char *build_guest(void) {
    const char *object = scratch_path("guest.o");
    const char *image = scratch_path("guest.elf");
    g_auto(outcome_t) assembled =
        SPAWN(X86_TOOL("as"), "--32", "-o", object, "tests/mmu/qemu_guest.s");
    assert_status(assembled, 0);
    g_auto(outcome_t) linked =
        SPAWN(X86_TOOL("ld"), "-m", "elf_i386", "-Ttext-segment=0x100000", "-o", image, object);
    assert_status(linked, 0);
    return image;
}

static uint8_t *run_guest(void) {
    const char *path = scratch_path("memory");
    int file = open(path, O_RDWR | O_CREAT, 0600);
    assert_int_equal(ftruncate(file, GUEST_BYTES), 0);
    uint8_t *memory = mmap(NULL, GUEST_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    close(file);
    *(uint32_t *)(memory + GUEST_COUNT) = CASE_COUNT;
    for (uint32_t number = 0; number < CASE_COUNT; number++)
        ((paging_case_t *)(memory + GUEST_CASES))[number] = paging_case(number);

    g_autofree char *backend =
        g_strdup_printf("memory-backend-file,id=ram,size=32M,share=on,mem-path=%s", path);
    g_auto(outcome_t) run = SPAWN(
        "timeout", "300", "qemu-system-i386", "-accel", "tcg", "-nodefaults", "-display", "none",
        "-no-reboot", "-m", "32M", "-object", backend, "-machine", "pc,memory-backend=ram",
        "-device", "isa-debug-exit,iobase=0xf4", "-kernel", build_guest());
    assert_status(run, GUEST_DONE);
    return memory;
}

static void print_case(const char *who, paging_case_t one) {
    print_error("%-7s directory %08x table %08x mode %x error %02x cr2 %08x read %08x cells "
                "%08x %08x\n",
                who, one.directory_entry, one.table_entry, one.mode, one.error_code, one.cr2,
                one.value_read, one.small_cell, one.large_cell);
}

TEST(every_combination_of_bits_agrees_with_qemu) {
    uint8_t *memory = run_guest();
    machine_t *machine = build(board_of(CASE_BOARD_BYTES));
    uint32_t faults = 0, without_p = 0;
    for (uint32_t number = 0; number < CASE_COUNT; number++) {
        paging_case_t theirs = ((paging_case_t *)(memory + GUEST_CASES))[number];
        paging_case_t ours = run_paging_case(machine, paging_case(number));
        /* The SDM (4.7) sets P in a reserved-bit fault's code. QEMU 7.2 does not. */
        if ((theirs.error_code & (ERROR_RESERVED | ERROR_PRESENT)) == ERROR_RESERVED) {
            theirs.error_code |= ERROR_PRESENT;
            without_p++;
        }
        faults += ours.error_code != CASE_NO_FAULT;
        if (memcmp(&ours, &theirs, sizeof ours) != 0) {
            print_case("case", paging_case(number));
            print_case("Tenpin", ours);
            print_case("QEMU", theirs);
            fail();
        }
    }
    print_message("%d cases agree; %u fault, and in %u QEMU leaves P out of a reserved-bit fault\n",
                  CASE_COUNT, faults, without_p);
    machine_destroy(machine);
    munmap(memory, GUEST_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_of_bits_agrees_with_qemu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
