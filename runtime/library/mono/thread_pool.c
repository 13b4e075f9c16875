/* mono/thread_pool.c: System.Threading.ThreadPool. */
#include "runtime/natives/native.h"
#include "runtime/threads/pool.h"

NATIVE(request_worker) {
    pool_request_worker(rt);
    return true;
}

NATIVE(note_progress) {
    rt->pool->completed++;
    return true;
}

NATIVE(no_tracking) {
    store_sized(rt, args[0], 1, false);
    return 0;
}

static uint64_t report(runtime_t *rt, const word_t *args, uint32_t workers, uint32_t io) {
    store_word(rt, args[0], workers);
    store_word(rt, args[1], io);
    return 0;
}

NATIVE(get_least) {
    const pool_t *pool = rt->pool;
    return report(rt, args, pool->least, pool->least_io);
}

NATIVE(get_most) {
    const pool_t *pool = rt->pool;
    return report(rt, args, pool->most, pool->most_io);
}

NATIVE(get_available) {
    const pool_t *pool = rt->pool;
    return report(rt, args, pool->most - MIN(pool->busy, pool->most), pool->most_io);
}

NATIVE(set_least) {
    pool_t *pool = rt->pool;
    if (args[0] - 1 >= pool->most || args[1] - 1 >= pool->most_io)
        return false;
    pool->least = args[0];
    pool->least_io = args[1];
    pool_review(rt);
    return true;
}

NATIVE(set_most) {
    pool_t *pool = rt->pool;
    if ((int32_t)args[0] < (int32_t)pool->least || (int32_t)args[1] < (int32_t)pool->least_io)
        return false;
    pool->most = args[0];
    pool->most_io = args[1];
    pool_review(rt);
    return true;
}

#define POOL "System.Threading.ThreadPool:"

const native_t THREAD_POOL_NATIVES[] = {
    {POOL "GetAvailableThreadsNative(int&,int&)", get_available},
    {POOL "GetMaxThreadsNative(int&,int&)", get_most},
    {POOL "GetMinThreadsNative(int&,int&)", get_least},
    {POOL "InitializeVMTp(bool&)", no_tracking},
    {POOL "NotifyWorkItemComplete()", note_progress},
    {POOL "NotifyWorkItemProgressNative()", note_progress},
    {POOL "NotifyWorkItemQueued()", native_zero},
    {POOL "RequestWorkerThread()", request_worker},
    {POOL "SetMaxThreadsNative(int,int)", set_most},
    {POOL "SetMinThreadsNative(int,int)", set_least},
    {0},
};
