#include "workloads/traffic/operation.h"

#include "mmu/random.h"

void operation_fill(const operation_t *operation, uint8_t data[static PAGE_BYTES]) {
    enum { STATED = sizeof operation->value };
    for (uint32_t i = 0; i < STATED; i++)
        data[i] = operation->value >> 8 * i;
    if (operation->size > STATED)
        random_fill(&(random_t){operation->value}, data + STATED, operation->size - STATED);
}

static probe_response_t access(machine_t *machine, const operation_t *operation, uint8_t *data) {
    cpu_direction_t direction = operation->write ? CPU_WRITE : CPU_READ;
    if (operation->accessor == ACCESSOR_PHYSICAL) {
        if (operation->write)
            bare_write(machine, operation->address, data, operation->size);
        else
            bare_read(machine, operation->address, data, operation->size);
        return (probe_response_t){.paddr = {operation->address}};
    }
    /* A user's access goes through the direct tables where it can, as a CPU's does. */
    bool is_user = operation->accessor == ACCESSOR_USER;
    const uint8_t *cells = is_user ? cpu_try_direct(machine_port(machine), direction,
                                                    operation->address, data, operation->size)
                                   : NULL;
    if (cells)
        return (probe_response_t){.paddr = {cells - machine_cells(machine)}};
    return bare_access(machine, is_user ? MODE_USER : MODE_SUPERVISOR, direction,
                       operation->address, data, operation->size);
}

static void write_entry(machine_t *machine, const operation_t *operation, const uint8_t *data) {
    if (operation->strobe == OPERATION_NONE)
        bare_write(machine, operation->address, data, ENTRY_BYTES);
    else
        bare_write_with_strobe(machine, operation->address, data, ENTRY_BYTES,
                               operation->strobe == OPERATION_CR3 ? CONTROL_CR3 : CONTROL_INVLPG,
                               operation->operand);
}

static void reset(machine_t *machine, const operation_t *operation) {
    probe_request_t interrupted = {.address = operation->address,
                                   .size = operation->size,
                                   .write = operation->write,
                                   .physical = operation->accessor == ACCESSOR_PHYSICAL,
                                   .user = operation->accessor == ACCESSOR_USER};
    bare_reset(machine, operation->size ? &interrupted : NULL, operation->operand);
}

static void idle(cpu_port_t *port, uint64_t instructions) {
    for (uint64_t part; instructions; instructions -= part) {
        part = instructions < TALLY_MAX_CYCLES ? instructions : TALLY_MAX_CYCLES;
        cpu_charge(port, part * TALLY_INSTRUCTION);
    }
}

probe_response_t operation_perform(machine_t *machine, const operation_t *operation,
                                   uint8_t data[static PAGE_BYTES]) {
    if (operation->write || operation->kind == OPERATION_ENTRY)
        operation_fill(operation, data);
    switch ((operation_kind_t)operation->kind) {
    case OPERATION_NONE: break;
    case OPERATION_ACCESS: return access(machine, operation, data);
    case OPERATION_ENTRY: write_entry(machine, operation, data); break;
    case OPERATION_CR3: bare_load_cr3(machine, operation->address); break;
    case OPERATION_INVLPG: bare_invlpg(machine, operation->address); break;
    case OPERATION_WP: bare_set_wp(machine, operation->value); break;
    case OPERATION_IDLE: idle(machine_port(machine), operation->value); break;
    case OPERATION_SLEEP: cpu_sleep(machine_port(machine), operation->value); break;
    case OPERATION_RESET: reset(machine, operation); break;
    }
    return (probe_response_t){0};
}
