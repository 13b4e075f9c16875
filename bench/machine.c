/* bench/machine.c: times the machine's own paths, with no runtime above them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mmu/kernel/process.h"
#include "mmu/machine.h"
#include "mmu/random.h"

enum { BASE = 0x00400000, ROUNDS = 5 };

typedef struct {
    const char *name;
    uint64_t ram_bytes;
    uint32_t pages, accesses;
    uint32_t misalignment;
    engine_t engine;
    bool watched;
    bool in_order; /* a write to each page in turn, not a mix at random */
} job_t;

/* Processor time, which other work on the host disturbs less than the wall clock. */
static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void ignore_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    (void)context, (void)cycle, (void)count, (void)pins;
}

static machine_t *build(uint64_t ram_bytes, engine_t engine) {
    machine_config_t config = machine_default_config();
    config.ram_bytes = ram_bytes;
    config.engine = engine;
    message_t error;
    machine_t *machine = machine_create(&config, &error);
    if (!machine) {
        fprintf(stderr, "%s\n", error.text);
        exit(EXIT_FAILURE);
    }
    return machine;
}

static void issue(cpu_port_t *port, const job_t *job) {
    random_t random = {1};
    uint32_t word = 1;
    for (uint32_t i = 0; i < job->accesses; i++) {
        cpu_direction_t direction = job->in_order || i % 3 == 2 ? CPU_WRITE : CPU_READ;
        uint32_t page = job->in_order ? i % job->pages : random_below(&random, job->pages);
        vaddr_t address = BASE + page * PAGE_BYTES + page % 61 * 64 + job->misalignment;
        uint32_t *cells = cpu_direct(port->direct[direction], address, sizeof word);
        if (!cells)
            cpu_access(port, direction, address, &word, sizeof word);
        else if (direction == CPU_WRITE)
            *cells = word;
        else
            word += *cells;
        if (cells)
            cpu_charge(port, port->hit_cost[direction][sizeof word]);
    }
}

static void time_job(const job_t *job) {
    static const probe_t probe = {.pins = ignore_pins};
    double best = 1e9;
    uint64_t cycles = 0;
    for (int round = 0; round < ROUNDS; round++) {
        machine_t *machine = build(job->ram_bytes, job->engine);
        process_t *process = process_create(machine);
        process_reserve(process, BASE, job->pages * PAGE_BYTES, "data");
        process_commit(process, BASE, job->pages * PAGE_BYTES, PROTECT_READ_WRITE);
        if (job->watched)
            machine_attach(machine, &probe);
        double start = seconds();
        issue(process_activate(process), job);
        double taken = seconds() - start;
        best = taken < best ? taken : best;
        cycles = machine_stats(machine).cycles;
        machine_destroy(machine);
    }
    printf("%-36s %9.1f ns an access %9.0f M cycles/s\n", job->name, best * 1e9 / job->accesses,
           (double)cycles / best / 1e6);
}

static void time_creation(void) {
    enum { MACHINES = 200 };
    double start = seconds();
    for (int i = 0; i < MACHINES; i++) {
        machine_t *machine = build(machine_default_config().ram_bytes, ENGINE_FAST);
        process_create(machine);
        machine_destroy(machine);
    }
    printf("%-36s %9.1f us\n", "create and destroy, with a process",
           (seconds() - start) * 1e6 / MACHINES);
}

int main(void) {
    static const job_t jobs[] = {
        {"hit, 1MB board", 1 << 20, 32, .accesses = 20000000},
        {"hit, 2GB board", 2ULL << 30, 32, .accesses = 20000000},
        {"unaligned hit", 512 << 20, 32, 5000000, .misalignment = 1},
        {"TLB miss", 512 << 20, 2048, .accesses = 5000000},
        {"pin engine", 512 << 20, 32, 5000000, .engine = ENGINE_PIN},
        {"pin engine, with a probe on the pins", 512 << 20, 32, 2000000, .watched = true},
        {"first touch of a page", 512 << 20, 32768, 32768, .in_order = true},
        {"swap a page out and another in", 256 << 10, 256, 50000, .in_order = true},
    };
    time_creation();
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
        time_job(&jobs[i]);
    return 0;
}
