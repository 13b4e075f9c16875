#include "tests/mmu/fixture.h"

machine_config_t board_of(uint64_t ram_bytes) {
    machine_config_t config = machine_default_config();
    config.ram_bytes = ram_bytes;
    return config;
}

machine_t *build(machine_config_t config) {
    message_t error;
    machine_t *machine = machine_create(&config, &error);
    if (!machine)
        fail_msg("%s", error.text);
    return machine;
}

process_t *process_with_pages(machine_t *machine, uint32_t pages) {
    process_t *process = process_create(machine);
    assert_non_null(process);
    assert_true(process_reserve(process, BASE, pages * PAGE_BYTES, "pages"));
    assert_true(process_commit(process, BASE, pages * PAGE_BYTES, PROTECT_READ_WRITE));
    process_activate(process);
    return process;
}

cpu_status_t cpu_move(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, void *data,
                      uint32_t size) {
    if (cpu_try_direct(port, direction, address, data, size))
        return CPU_OK;
    return cpu_access(port, direction, address, data, size);
}

uint32_t load(process_t *process, vaddr_t address) {
    uint32_t value = 0;
    assert_int_equal(cpu_move(process_activate(process), CPU_READ, address, &value, 4), CPU_OK);
    return value;
}

void store(process_t *process, vaddr_t address, uint32_t value) {
    assert_int_equal(cpu_move(process_activate(process), CPU_WRITE, address, &value, 4), CPU_OK);
}

void assert_same_machines(const machine_t *one, const machine_t *other) {
    machine_stats_t stats[] = {machine_stats(one), machine_stats(other)};
    assert_int_equal(stats[0].cycles, stats[1].cycles);
    assert_memory_equal(&stats[0], &stats[1], sizeof *stats);
    assert_string_equal(machine_halt_reason(one), machine_halt_reason(other));
    for (size_t frame = 0; frame < machine_config(one)->ram_bytes / PAGE_BYTES; frame++) {
        assert_int_equal(machine_frame_touched(one, frame), machine_frame_touched(other, frame));
        if (machine_frame_touched(one, frame))
            assert_memory_equal(machine_cells(one) + frame * PAGE_BYTES,
                                machine_cells(other) + frame * PAGE_BYTES, PAGE_BYTES);
    }
}
