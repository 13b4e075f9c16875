#include "runtime/compile/code.h"
#include "runtime/execute/stepping.h"
#include "runtime/gc/heap.h"
#include "runtime/memory/access.h"
#include "runtime/program.h"
#include "runtime/threads/thread.h"
#include "runtime/types/loader.h"

runtime_t *runtime_create(process_t *process, const runtime_options_t *options) {
    runtime_t *rt = g_new0(runtime_t, 1);
    rt->process = process;
    rt->options = *options;
    rt->parts = g_hash_table_new(NULL, NULL);
    rt->chunks = g_ptr_array_new_with_free_func(g_free);
    return rt;
}

static void clear_part(void *kind, void *part, G_GNUC_UNUSED void *unused) {
    if (((const runtime_part_t *)kind)->clear)
        ((const runtime_part_t *)kind)->clear(part);
}

void runtime_destroy(runtime_t *runtime) {
    if (!runtime)
        return;
    g_hash_table_foreach(runtime->parts, clear_part, NULL);
    g_hash_table_unref(runtime->parts);
    if (runtime->scheduler) {
        scheduler_destroy(runtime);
        gc_destroy(runtime);
        code_destroy(runtime);
        loader_destroy(runtime);
    }
    g_free((void *)runtime->types_at);
    g_ptr_array_unref(runtime->chunks);
    g_free(runtime);
}

static runtime_result_t no_room(runtime_t *rt) {
    char *message = g_strdup_printf("a heap of %uMB and a stack of %uKB do not fit in the address "
                                    "space, or in the host's memory",
                                    rt->options.heap_limit >> 20, rt->options.stack_size >> 10);
    return (runtime_result_t){.outcome = RUNTIME_FAILED, .message = runtime_keep(rt, message)};
}

runtime_result_t runtime_run(runtime_t *runtime) {
    runtime_t *rt = runtime;
    if (gc_heap_end(rt) == USER_END)
        return no_room(rt);
    rt->port = process_activate(rt->process);
    rt->types_at = g_new0(type_t *, (UNMANAGED_BASE - LOADER_BASE) >> GRANULE_SHIFT);
    memory_measure(rt);
    loader_create(rt);
    code_create(rt);
    gc_create(rt);
    scheduler_create(rt);
    if (!thread_start(rt, run_main_thread, rt->options.stack_size))
        return no_room(rt);
    scheduler_run(rt);
    REPORT_STEP(rt, .kind = STEP_END);
    return rt->result;
}

runtime_stats_t runtime_stats(const runtime_t *runtime) {
    return runtime->stats;
}
