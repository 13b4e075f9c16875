#include "runtime/base/coroutine.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Boost.Context's switch of stacks. These have C linkage, but its own header is for C++. */
typedef struct {
    void *left_at, *data; /* the context that jumped, and what it passed */
} boost_transfer_t;

boost_transfer_t jump_fcontext(void *to, void *data);
void *make_fcontext(void *stack_top, size_t stack_bytes, void (*entry)(boost_transfer_t));

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>

/* The sanitizer must know which stack is in use. It also tells us the bounds of the host's own. */
static void leaving_for(coroutine_t *to, void **saved) {
    __sanitizer_start_switch_fiber(saved, to->stack, to->stack_bytes);
}

static void arrived_from(coroutine_t *left, void *saved) {
    __sanitizer_finish_switch_fiber(saved, (const void **)&left->stack, &left->stack_bytes);
}

static void abandoning(coroutine_t *coroutine) {
    ASAN_UNPOISON_MEMORY_REGION(coroutine->stack, coroutine->stack_bytes);
}
#else
#define leaving_for(to, saved) ((void)(saved))
#define arrived_from(left, saved) ((void)(saved))
#define abandoning(coroutine) ((void)0)
#endif

enum { GUARD_BYTES = 64 * 1024 };

typedef struct {
    coroutine_t *from, *to;
} jump_t;

/* Notes where the other coroutine stopped, and returns the one that now runs. */
static coroutine_t *arrive(boost_transfer_t transfer, void *saved) {
    const jump_t *jump = transfer.data;
    jump->from->left_at = transfer.left_at;
    arrived_from(jump->from, saved);
    return jump->to;
}

static void start(boost_transfer_t transfer) {
    const coroutine_t *self = arrive(transfer, NULL);
    self->entry(self->argument);
    abort(); /* an entry never returns; if one did, Boost would end the process with status 0 */
}

bool coroutine_create(coroutine_t *coroutine, size_t stack_bytes, size_t data_bytes,
                      void (*entry)(void *argument), void *argument) {
    size_t bytes = GUARD_BYTES + stack_bytes + data_bytes;
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    /* Most threads touch a few pages, which must not become megabytes. */
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    if (mprotect(memory, GUARD_BYTES, PROT_NONE) != 0) {
        munmap(memory, bytes);
        return false;
    }
    *coroutine = (coroutine_t){.stack = memory + GUARD_BYTES,
                               .stack_bytes = stack_bytes,
                               .data_bytes = data_bytes,
                               .entry = entry,
                               .argument = argument};
    coroutine->left_at = make_fcontext(coroutine_data(coroutine), stack_bytes, start);
    return true;
}

void coroutine_destroy(coroutine_t *coroutine) {
    if (!coroutine->stack)
        return;
    abandoning(coroutine);
    munmap(coroutine->stack - GUARD_BYTES,
           GUARD_BYTES + coroutine->stack_bytes + coroutine->data_bytes);
    coroutine->stack = NULL;
}

void coroutine_switch(coroutine_t *from, coroutine_t *to) {
    void *saved = NULL;
    leaving_for(to, &saved);
    boost_transfer_t back = jump_fcontext(to->left_at, &(jump_t){from, to});
    arrive(back, saved);
}

void coroutine_prefetch(const coroutine_t *coroutine) {
    enum { STACK_LINES = 16, DATA_LINES = 6 };
    for (int line = 0; line < STACK_LINES; line++)
        __builtin_prefetch(coroutine->left_at + line * CACHE_LINE_BYTES);
    for (int line = 0; line < DATA_LINES; line++)
        __builtin_prefetch(coroutine_data(coroutine) + line * CACHE_LINE_BYTES);
}
