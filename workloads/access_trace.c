/* workloads/access_trace.c: replays another tool's trace of addresses.
 *
 * No format carries data, so each write stores fresh pseudo-random bytes, which makes a read of a
 * wrong or stale cell stand out in a trace or against the RTL. */
#include <inttypes.h>
#include <string.h>

#include "io/line_reader.h"
#include "io/signals.h"
#include "mmu/bare.h"
#include "workloads/fold.h"
#include "workloads/foresight.h"
#include "workloads/stats.h"
#include "workloads/trace_formats.h"
#include "workloads/workload.h"

enum { MOST_HELD_STEPS = 200000000 };

/* One request of the CPU, or a flush of the TLB. */
typedef struct {
    vaddr_t address;
    uint32_t line;
    uint16_t size; /* 0 for a flush */
    bool write;
} trace_access_t;

typedef struct {
    workload_t base;
    line_reader_t *lines;
    fold_t fold;
    process_t *process;
    cpu_port_t *port;
    bool committed[FOLD_SLOTS + 1];
    uint64_t noise;
    uint64_t records, skipped_fetches, wrong_reads;
    bool crashed;
    /* With --fault: what was written to each 4MB, to hold the reads against. */
    uint8_t *written[FOLD_SLOTS + 1];
    /* With --replace opt: the whole trace, which runs once it has been read. */
    GArray *held;
    foresight_t *foresight;
} replay_t;

static bool open_trace(workload_t *workload, GError **error) {
    replay_t *replay = (replay_t *)workload;
    fold_init(&replay->fold);
    replay->noise = workload->options->seed;
    if (workload->options->machine.replace == REPLACE_OPT) {
        replay->held = g_array_new(FALSE, FALSE, sizeof(trace_access_t));
        replay->foresight = foresight_create();
    }
    return (replay->lines = line_reader_open(workload->options->files[0], error));
}

/* From Knuth's MMIX generator. `data` has room for whole 8-byte words. */
static void invent_data(replay_t *replay, uint64_t *data, uint32_t size) {
    for (uint32_t i = 0; i * sizeof *data < size; i++) {
        replay->noise = replay->noise * 6364136223846793005U + 1442695040888963407U;
        data[i] = replay->noise ^ replay->noise >> 32;
    }
}

static void verify(replay_t *replay, trace_access_t step, const uint8_t *data) {
    uint8_t *written = replay->written[directory_index(step.address)] + step.address % LARGE_BYTES;
    if (step.write)
        memcpy(written, data, step.size);
    if (memcmp(written, data, step.size) == 0 || replay->wrong_reads++ > 0)
        return;
    uint32_t at = 0;
    while (written[at] == data[at])
        at++;
    machine_t *machine = replay->base.machine;
    cell_place_t cell = cell_place(machine_config(machine)->lanes,
                                   bare_peek_translation(machine, step.address + at).paddr);
    say_at(line_reader_name(replay->lines), step.line,
           "0x%08x read as 0x%02x, not 0x%02x, from cell %u of chip %u", step.address + at,
           data[at], written[at], cell.a, cell.chip);
}

static void commit_slot(replay_t *replay, uint32_t slot) {
    vaddr_t start = MAX(slot << LARGE_SHIFT, USER_BASE);
    process_commit(replay->process, start, ((slot + 1) << LARGE_SHIFT) - start, PROTECT_READ_WRITE);
    replay->committed[slot] = true;
    if (replay->base.options->machine.fault_count > 0)
        replay->written[slot] = g_malloc0(LARGE_BYTES);
}

/* Returns false once the replay cannot go on. */
static bool perform(replay_t *replay, trace_access_t step) {
    cpu_port_t *port = replay->port;
    machine_t *machine = replay->base.machine;
    port->site = step.line;
    port->origin = ORIGIN_REPLAY;
    if (step.size == 0) {
        /* Loading CR3 with the directory that it already names empties the TLB. */
        bare_load_cr3(machine, process_directory(replay->process));
        return !machine_halted(machine);
    }
    uint32_t slot = directory_index(step.address);
    if (!replay->committed[slot])
        commit_slot(replay, slot);

    uint64_t data[PAGE_BYTES / sizeof(uint64_t)];
    if (step.write)
        invent_data(replay, data, step.size);
    cpu_direction_t direction = step.write ? CPU_WRITE : CPU_READ;
    bool is_scalar = step.size <= 8 && (step.size & (step.size - 1)) == 0 && !replay->written[slot];
    void *cells = is_scalar ? cpu_direct(port->direct[direction], step.address, step.size) : NULL;
    if (cells) {
        if (step.write)
            memcpy(cells, data, step.size);
        cpu_charge(port, port->hit_cost[direction][step.size]);
        return true;
    }

    cpu_status_t status = cpu_access(port, direction, step.address, data, step.size);
    if (status == CPU_OK && replay->written[slot])
        verify(replay, step, (const uint8_t *)data);
    if (status != CPU_OK && status != CPU_HALTED) {
        say_at(line_reader_name(replay->lines), step.line,
               "the mapped address 0x%08x faults, so the page tables are damaged", step.address);
        replay->crashed = true;
    }
    return status == CPU_OK;
}

static bool submit(replay_t *replay, trace_access_t step, GError **error) {
    if (!replay->held)
        return perform(replay, step);
    if (replay->held->len == MOST_HELD_STEPS)
        return FAIL(error, "--replace opt holds the trace in memory, and takes at most %d accesses",
                    MOST_HELD_STEPS);
    g_array_append_val(replay->held, step);
    foresight_note(replay->foresight, 0, step.address, step.size);
    return true;
}

/* Cuts an access where a request would be too long, or would leave its 4MB region. */
static bool submit_access(replay_t *replay, const record_t *record, bool write, GError **error) {
    uint64_t address = record->address;
    bool folds = !replay->base.options->no_fold;
    if (!folds && (address < USER_BASE || address > USER_END - record->size))
        return FAIL(error,
                    "0x%" PRIx64 " is outside the user's addresses, 0x%x to 0x%x; without "
                    "--no-fold it would be moved there",
                    address, USER_BASE, USER_END - 1);
    for (uint32_t left = record->size; left > 0;) {
        uint32_t size = left > PAGE_BYTES ? PAGE_BYTES - page_offset((uint32_t)address) : left;
        size = MIN(size, LARGE_BYTES - (uint32_t)(address % LARGE_BYTES));
        trace_access_t step = {folds ? fold_address(&replay->fold, address) : (vaddr_t)address,
                               (uint32_t)line_reader_line(replay->lines), (uint16_t)size, write};
        if (!submit(replay, step, error))
            return false;
        address += size;
        left -= size;
    }
    return true;
}

static bool submit_record(replay_t *replay, const record_t *record, GError **error) {
    replay->records += record->kind != RECORD_COMMENT;
    switch (record->kind) {
    case RECORD_COMMENT: return true;
    case RECORD_FLUSH:
        return submit(replay, (trace_access_t){.line = (uint32_t)line_reader_line(replay->lines)},
                      error);
    case RECORD_FETCH:
        if (replay->base.options->fetches)
            break;
        replay->skipped_fetches++;
        return true;
    case RECORD_MODIFY:
        if (!submit_access(replay, record, false, error))
            return false;
        break;
    case RECORD_READ:
    case RECORD_WRITE: break;
    }
    bool write = record->kind == RECORD_WRITE || record->kind == RECORD_MODIFY;
    return submit_access(replay, record, write, error);
}

static bool read_records(replay_t *replay, GError **error) {
    trace_format_t format = replay->base.options->format;
    for (const char *line; !stop_signal() && (line = line_reader_next(replay->lines, error));) {
        record_t record;
        if (!record_parse(format, line, &record, error) || !submit_record(replay, &record, error)) {
            line_reader_locate(replay->lines, error);
            return false;
        }
    }
    return !*error && !stop_signal();
}

static void perform_held(replay_t *replay) {
    for (guint i = 0; i < replay->held->len; i++) {
        trace_access_t step = g_array_index(replay->held, trace_access_t, i);
        if (!perform(replay, step))
            return;
        foresight_tell(replay->foresight, replay->process, step.address, step.size);
    }
}

static ending_t run(workload_t *workload, GError **error) {
    replay_t *replay = (replay_t *)workload;
    if (!(replay->process = workload_bare_process(workload, error)))
        return (ending_t){0};
    replay->port = process_activate(replay->process);
    bool complete = read_records(replay, error);
    if (complete && replay->held)
        perform_held(replay);

    progress_erase(&workload->progress);
    if (complete && replay->records == 0)
        g_set_error(
            error, TENPIN_ERROR, 0, "%s holds no accesses%s", line_reader_name(replay->lines),
            workload->options->format == FORMAT_LACKEY ? "; lackey needs --trace-mem=yes" : "");
    uint32_t sharing = fold_sharing(&replay->fold);
    if (sharing > 0)
        say("the trace uses more than %d regions of 4MB: %s%u had to share addresses with others",
            FOLD_SLOTS, sharing == FOLD_MOST_COUNTED ? "at least " : "", sharing);
    if (replay->wrong_reads > 1)
        say("%" PRIu64 " reads in all were wrong", replay->wrong_reads);
    return (ending_t){replay->crashed || replay->wrong_reads ? STATUS_CRASHED : STATUS_OK, false};
}

static void add_stats(const workload_t *workload, json_t *stats) {
    const replay_t *replay = (const replay_t *)workload;
    stats_set(stats, "replay", "records", replay->records);
    stats_set(stats, "replay", "skipped_fetches", replay->skipped_fetches);
    stats_set(stats, "replay", "shared_regions", fold_sharing(&replay->fold));
}

static void close_trace(workload_t *workload) {
    replay_t *replay = (replay_t *)workload;
    line_reader_close(replay->lines);
    fold_clear(&replay->fold);
    foresight_destroy(replay->foresight);
    g_clear_pointer(&replay->held, g_array_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(replay->written); i++)
        g_free(replay->written[i]);
}

const workload_kind_t access_trace_workload = {
    .name = "an access trace",
    .size = sizeof(replay_t),
    .open = open_trace,
    .run = run,
    .describe_site = workload_line_site,
    .add_stats = add_stats,
    .close = close_trace,
};
