/* base/coroutine.h: host stacks that take turns. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

/* A zeroed one stands for the stack that its first coroutine_switch() leaves. */
typedef struct {
    char *stack;
    size_t stack_bytes, data_bytes;
    void (*entry)(void *argument);
    void *argument;
    char *left_at; /* where in its stack its registers are, while it does not run */
} coroutine_t;

/* `entry` must never return. Returns false if the host has no memory for the stack. */
bool coroutine_create(coroutine_t *coroutine, size_t stack_bytes, size_t data_bytes,
                      void (*entry)(void *argument), void *argument);
void coroutine_destroy(coroutine_t *coroutine);
void coroutine_switch(coroutine_t *from, coroutine_t *to);

/* Among many coroutines, the next to run is long out of the host's cache. */
void coroutine_prefetch(const coroutine_t *coroutine);

/* Zeroed bytes for the coroutine's owner, which cost the host nothing until they are touched. */
static inline char *coroutine_data(const coroutine_t *coroutine) {
    return coroutine->stack + coroutine->stack_bytes;
}

/* How much of the running coroutine's stack is still free. */
static inline size_t coroutine_room(const coroutine_t *coroutine) {
    return (size_t)((const char *)__builtin_frame_address(0) - coroutine->stack);
}
