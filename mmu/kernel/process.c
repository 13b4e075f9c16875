/* mmu/kernel/process.c: makes, switches and ends processes, and the kernel that holds them. */
#include <stdlib.h>

#include "mmu/bare.h"
#include "mmu/kernel/kernel.h"
#include "mmu/machine_parts.h"

/* An access across pages can need two pages and two tables at once. */
enum { WORKING_FRAMES = 4 };

kernel_t *kernel_create(machine_t *machine) {
    kernel_t *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return NULL;
    *kernel = (kernel_t){.machine = machine, .swap.directory = machine->config.swap_directory};
    TAILQ_INIT(&kernel->idle_tables);
    if (frames_init(&kernel->frames, &machine->bus.board))
        kernel->positions = lazy_allocate(kernel->frames.total * sizeof *kernel->positions);
    if (kernel->positions)
        return kernel;
    kernel_destroy(kernel);
    return NULL;
}

static void free_process(process_t *process) {
    LIST_REMOVE(process, link);
    regions_free(&process->regions);
    free(process->images);
    lazy_free(process, sizeof *process);
}

void kernel_destroy(kernel_t *kernel) {
    if (!kernel)
        return;
    while (!LIST_EMPTY(&kernel->processes))
        free_process(LIST_FIRST(&kernel->processes));
    lazy_free(kernel->positions, kernel->frames.total * sizeof *kernel->positions);
    frames_free(&kernel->frames);
    swap_close(&kernel->swap);
    free(kernel);
}

void kernel_count_swaps(const kernel_t *kernel, machine_stats_t *stats) {
    stats->swap_ins = kernel->swap_ins;
    stats->swap_outs = kernel->swap_outs;
    stats->table_swap_ins = kernel->table_swap_ins;
}

/* The upper half shows the board to the supervisor, in global 4MB pages. With no process current,
 * CR3 is loaded as the write begins. */
static void write_directory(process_t *process) {
    kernel_t *kernel = process->kernel;
    mmu_t *mmu = &kernel->machine->cpu.mmu;
    uint32_t entries[TABLE_ENTRIES] = {0};
    for (paddr_t at = 0; at < mmu->bus->board.bytes; at += LARGE_BYTES)
        entries[directory_index(USER_END + at)] =
            at | ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_LARGE | ENTRY_GLOBAL;
    if (!kernel->current) {
        mmu_control(mmu, CONTROL_CR3, process->directory);
        kernel->current = process;
    }
    mmu_physical(mmu, CPU_WRITE, process->directory, entries, sizeof entries);
}

process_t *process_create(machine_t *machine) {
    kernel_t *kernel = machine->kernel;
    if (kernel->process_count + 1 + WORKING_FRAMES > kernel->frames.total)
        return NULL;
    process_t *process = lazy_allocate(sizeof *process);
    if (!process)
        return NULL;
    process->kernel = kernel;
    process->queue = (eviction_queue_t){.heap = process->residents, .positions = kernel->positions};
    LIST_INSERT_HEAD(&kernel->processes, process, link);

    machine_enter(machine);
    uint32_t frame;
    if (pager_take_frame(kernel, &frame, NULL)) {
        process->directory = frame << PAGE_SHIFT;
        process->id = ++kernel->last_id;
        kernel->process_count++;
        write_directory(process);
    } else {
        free_process(process);
        process = NULL;
    }
    machine_leave(machine);
    return process;
}

/* Nothing will walk these tables again, so they are given back as they are. */
static void abandon_table(process_t *process, uint32_t index) {
    kernel_t *kernel = process->kernel;
    table_t *table = &process->tables[index];
    for (uint32_t i = 0; table->committed > 0 && i < TABLE_ENTRIES; i++) {
        const page_t *page = &process->pages[index * TABLE_ENTRIES + i];
        if (page->resident)
            frames_give(&kernel->frames, page->frame);
        swap_release(&kernel->swap, page_slot(page));
    }
    if (table->resident && table->users == 0)
        TAILQ_REMOVE(&kernel->idle_tables, table, idle);
    if (table->resident)
        frames_give(&kernel->frames, table->frame);
    swap_release(&kernel->swap, table->slot);
}

void process_destroy(process_t *process) {
    if (!process)
        return;
    kernel_t *kernel = process->kernel;
    for (uint32_t index = 0; index < USER_TABLES; index++)
        abandon_table(process, index);
    frames_give(&kernel->frames, process->directory >> PAGE_SHIFT);
    kernel->process_count--;
    if (kernel->current == process)
        kernel->current = NULL;
    free_process(process);
}

cpu_port_t *process_activate(process_t *process) {
    kernel_t *kernel = process->kernel;
    if (kernel->current != process)
        bare_load_cr3(kernel->machine, process->directory);
    kernel->current = process;
    return &kernel->machine->cpu.port;
}

uint32_t process_id(const process_t *process) {
    return process->id;
}
