/* A fortified longjmp refuses to change stacks. */
#undef _FORTIFY_SOURCE
#include "runtime/base/coroutine.h"

#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>

/* The sanitizer must know which stack is in use. It also tells us the bounds of the host's own. */
static void leaving_for(coroutine_t *to, void **saved) {
    __sanitizer_start_switch_fiber(saved, to->stack, to->stack_bytes);
}

static void arrived_in(coroutine_t *self, void *saved) {
    coroutine_t *left = self->resumer;
    __sanitizer_finish_switch_fiber(saved, (const void **)&left->stack, &left->stack_bytes);
}

static void abandoning(coroutine_t *coroutine) {
    ASAN_UNPOISON_MEMORY_REGION(coroutine->stack, coroutine->stack_bytes);
}
#else
#define leaving_for(to, saved) ((void)(saved))
#define arrived_in(self, saved) ((void)(saved))
#define abandoning(coroutine) ((void)0)
#endif

enum { GUARD_BYTES = 64 * 1024 };

/* makecontext() passes only ints. */
static void start(unsigned high, unsigned low) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    coroutine_t *self = (coroutine_t *)(uintptr_t)((uint64_t)high << 32 | low);
    arrived_in(self, NULL);
    self->entry(self->argument);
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

/* Contexts cost system calls, so they serve only to get onto a new stack. This never returns, so a
 * sanitized frame would leave its red zones behind. */
static __attribute__((noinline, no_sanitize_address)) void enter_first(coroutine_t *to) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = to->stack, .ss_size = to->stack_bytes};
    context.uc_link = NULL;
    uint64_t self = (uintptr_t)to;
    makecontext(&context, (void (*)(void))start, 2, (unsigned)(self >> 32), (unsigned)self);
    setcontext(&context);
}

void coroutine_switch(coroutine_t *from, coroutine_t *to) {
    void *saved = NULL;
    from->left_at = __builtin_frame_address(0);
    if (_setjmp(from->resume)) {
        arrived_in(from, saved);
        return;
    }
    to->resumer = from;
    leaving_for(to, &saved);
    if (!to->left_at)
        enter_first(to);
    _longjmp(to->resume, 1);
}

void coroutine_prefetch(const coroutine_t *coroutine) {
    enum { STACK_LINES = 16, DATA_LINES = 6 };
    for (int line = 0; coroutine->left_at && line < STACK_LINES; line++)
        __builtin_prefetch(coroutine->left_at + (line - 1) * CACHE_LINE_BYTES);
    for (int line = 0; line < DATA_LINES; line++)
        __builtin_prefetch(coroutine_data(coroutine) + line * CACHE_LINE_BYTES);
}
