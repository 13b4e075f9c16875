#include "runtime/runtime.h"

#include "runtime/base/host_room.h"
#include "runtime/base/stepping.h"
#include "runtime/code/code.h"
#include "runtime/code/sites.h"
#include "runtime/compile/binding.h"
#include "runtime/execute/program.h"
#include "runtime/files/sandbox.h"
#include "runtime/files/streams.h"
#include "runtime/files/times.h"
#include "runtime/gc/heap.h"
#include "runtime/library/dotnet/dotnet.h"
#include "runtime/library/mono/mono.h"
#include "runtime/memory/access.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/native_tables.h"
#include "runtime/reflection/emit.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/wait_handle.h"
#include "runtime/types/loader.h"
#include "runtime/world/environment.h"
#include "runtime/x86_64/backend.h"

/* The state that needs the machine is made later, by prepare(). */
runtime_t *runtime_create(process_t *process, const runtime_options_t *options) {
    runtime_t *rt = g_new0(runtime_t, 1);
    rt->process = process;
    rt->options = *options;
    rt->library = is_dotnet_library(options->library_path) ? &DOTNET_LIBRARY : &MONO_LIBRARY;
    state_create(rt);
    symbols_create(rt);
    monitors_create(rt);
    waitables_create(rt);
    pool_create(rt);
    rt->intrinsics = index_intrinsics(rt->library);
    environment_create(rt);
    emitted_create(rt);
    rt->associations = g_ptr_array_new();
    rt->shown_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    rt->pinned = g_hash_table_new(NULL, NULL);
    rt->natives = index_natives(rt->library);
    rt->library->create(rt);
    return rt;
}

void runtime_destroy(runtime_t *runtime) {
    if (!runtime)
        return;
    runtime->library->destroy(runtime);
    g_hash_table_unref(runtime->natives);
    g_hash_table_unref(runtime->pinned);
    g_hash_table_unref(runtime->shown_names);
    g_ptr_array_unref(runtime->associations);
    emitted_destroy(runtime);
    streams_destroy(runtime);
    sandbox_destroy(runtime);
    environment_destroy(runtime);
#if HAS_NATIVE_BACKEND
    backend_destroy(runtime);
#endif
    g_hash_table_unref(runtime->intrinsics);
    waitables_destroy(runtime);
    monitors_destroy(runtime);
    symbols_destroy(runtime);
    unmanaged_destroy(runtime);
    access_hash_destroy(runtime);
    if (runtime->scheduler) {
        scheduler_destroy(runtime);
        gc_destroy(runtime);
        code_destroy(runtime);
        loader_destroy(runtime);
    }
    g_free((void *)runtime->types_at);
    state_destroy(runtime);
    g_free(runtime);
}

static bool no_room(runtime_t *rt) {
    char *message = g_strdup_printf("a heap of %uMB and a stack of %uKB do not fit in the address "
                                    "space, or in the host's memory",
                                    rt->options.heap_limit >> 20, rt->options.stack_size >> 10);
    rt->result =
        (runtime_result_t){.outcome = RUNTIME_FAILED, .message = runtime_keep(rt, message)};
    return false;
}

/* What prepare() allocates, at most. */
static size_t table_bytes(const runtime_t *rt) {
    enum { OTHER_TABLES = 32 << 20, HEAP_BYTES_A_BITMAP_BYTE = 10 };
    return OTHER_TABLES + rt->options.heap_limit / HEAP_BYTES_A_BITMAP_BYTE;
}

static bool prepare(runtime_t *rt) {
    if (gc_heap_end(rt) == USER_END || !host_has_room(table_bytes(rt)))
        return no_room(rt);
    rt->port = process_activate(rt->process);
    rt->types_at = g_new0(type_t *, (UNMANAGED_BASE - LOADER_BASE) >> GRANULE_SHIFT);
    memory_measure(rt);
    access_hash_create(rt);
    loader_create(rt);
    code_create(rt);
    gc_create(rt);
    scheduler_create(rt);
    return thread_start(rt, thread_new_id(rt), run_main_thread, rt->options.stack_size) ||
           no_room(rt);
}

/* Gives each runtime a slice, and drops those that end. Returns when one next has work to do. */
static uint64_t run_round(GPtrArray *running) {
    /* Long enough that refilling the TLB after each switch costs little. */
    enum { SLICE_CYCLES = 250000 };
    uint64_t soonest = WAIT_FOREVER;
    for (guint i = 0; i < running->len;) {
        runtime_t *rt = running->pdata[i];
        uint64_t next =
            scheduler_run(rt, running->len > 1 ? cpu_now(rt->port) + SLICE_CYCLES : WAIT_FOREVER);
        soonest = MIN(soonest, next);
        if (next != WAIT_FOREVER) {
            i++;
            continue;
        }
        REPORT_STEP(rt, .kind = STEP_END);
        g_ptr_array_remove_index(running, i);
        if (rt->result.outcome == RUNTIME_FAILED || rt->result.outcome == RUNTIME_HALTED)
            return WAIT_FOREVER;
    }
    return soonest;
}

void runtime_run_together(runtime_t *const *runtimes, size_t count) {
    g_assert(count >= 1 && count <= MAX_RUNTIMES);
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    g_autoptr(file_times_t) file_times = file_times_create(runtimes[0]->options.start.time);
    for (size_t i = 0; i < count; i++) {
        runtimes[i]->ordinal = (uint32_t)i;
        runtimes[i]->file_times = file_times;
        runtimes[i]->result.outcome = RUNTIME_HALTED;
        g_ptr_array_add(running, runtimes[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (!prepare(runtimes[i]))
            return;
    cpu_port_t *port = runtimes[0]->port;
    for (uint64_t next; (next = run_round(running)) != WAIT_FOREVER;)
        if (next > cpu_now(port))
            cpu_sleep(port, next - cpu_now(port));
    port->alarm = WAIT_FOREVER;
    cpu_settle(port);
}

runtime_result_t runtime_run(runtime_t *runtime) {
    runtime_run_together(&runtime, 1);
    return runtime->result;
}

runtime_result_t runtime_result(const runtime_t *runtime) {
    return runtime->result;
}

runtime_stats_t runtime_stats(const runtime_t *runtime) {
    return runtime->stats;
}

size_t runtime_of_site(uint32_t site) {
    return site < CODE_BASE ? 0 : (site - CODE_BASE) / SITES_PER_RUNTIME;
}

runtime_site_t runtime_describe_site(runtime_t *runtime, uint32_t site) {
    return describe_code(runtime, site - runtime_of_site(site) * SITES_PER_RUNTIME);
}
