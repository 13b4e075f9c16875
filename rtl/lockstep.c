#include "rtl/lockstep.h"

#include "rtl/checker.h"
#include "rtl/step_writer.h"

enum { BLOCKS = 4 };

struct lockstep {
    checker_t checker; /* the second thread's until it is joined */
    _Alignas(64) step_writer_t writer;
    machine_t *machine;
    const rtl_model_t *model;
    checker_options_t options;
    GThread *thread;
    GAsyncQueue *recorded, *checked;
    block_t blocks[BLOCKS];
};

static void *check_blocks(void *context) {
    lockstep_t *lockstep = context;
    checker_init(&lockstep->checker, lockstep->model, lockstep->machine, lockstep->options);
    for (bool last = false; !last;) {
        block_t *block = g_async_queue_pop(lockstep->recorded);
        last = block->ending == BLOCK_LAST;
        block->differed = !checker_check(&lockstep->checker, block);
        g_async_queue_push(lockstep->checked, block);
    }
    checker_finish(&lockstep->checker);
    return NULL;
}

static block_t *exchange_block(void *context, block_t *full) {
    lockstep_t *lockstep = context;
    bool waits = full->ending == BLOCK_BEFORE_RESET;
    g_async_queue_push(lockstep->recorded, full);
    block_t *block = g_async_queue_pop(lockstep->checked);
    if (waits) {
        /* Blocks come back in order, so the one just sent is the last of them. */
        block_t *earlier[BLOCKS - 1];
        for (int i = 0; i < BLOCKS - 1; i++) {
            earlier[i] = block;
            block = g_async_queue_pop(lockstep->checked);
        }
        for (int i = 0; i < BLOCKS - 1; i++)
            g_async_queue_push(lockstep->checked, earlier[i]);
    }
    if (block->differed)
        machine_halt(lockstep->machine, HALT_REQUESTED, "the comparison with the RTL is over");
    return block;
}

lockstep_t *lockstep_start(machine_t *machine, const rtl_model_t *model, checker_options_t options,
                           GError **error) {
    g_autoptr(lockstep_t) lockstep = g_aligned_alloc0(1, sizeof(lockstep_t), _Alignof(lockstep_t));
    lockstep->machine = machine;
    lockstep->model = model;
    lockstep->options = options;
    lockstep->recorded = g_async_queue_new();
    lockstep->checked = g_async_queue_new();
    for (int i = 1; i < BLOCKS; i++)
        g_async_queue_push(lockstep->checked, &lockstep->blocks[i]);
    step_writer_init(&lockstep->writer, machine, options.match == MATCH_RESULTS,
                     &lockstep->blocks[0], exchange_block, lockstep);
    if (!machine_attach(machine, &lockstep->writer.probe)) {
        g_set_error(error, TENPIN_ERROR, 0, "the machine has no room for another probe");
        return NULL;
    }
    lockstep->thread = g_thread_try_new("rtl", check_blocks, lockstep, error);
    if (!lockstep->thread) {
        g_prefix_error(error, "the host has no memory or no thread for the checker: ");
        machine_detach(machine, &lockstep->writer.probe);
        return NULL;
    }
    return g_steal_pointer(&lockstep);
}

static void catch_up(lockstep_t *lockstep) {
    cpu_settle(machine_port(lockstep->machine));
    machine_detach(lockstep->machine, &lockstep->writer.probe);
    g_async_queue_push(lockstep->recorded, step_writer_finish(&lockstep->writer));
    g_thread_join(g_steal_pointer(&lockstep->thread));
}

const rtl_verdict_t *lockstep_finish(lockstep_t *lockstep) {
    catch_up(lockstep);
    return &lockstep->checker.verdict;
}

void lockstep_destroy(lockstep_t *lockstep) {
    if (lockstep->thread)
        catch_up(lockstep);
    g_async_queue_unref(lockstep->recorded);
    g_async_queue_unref(lockstep->checked);
    g_aligned_free(lockstep);
}
