/* threads/coroutine.h: host stacks that take turns. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

/* A zeroed one stands for the stack that its first coroutine_switch() leaves. */
typedef struct {
    ucontext_t context;
    char *stack;
    size_t stack_bytes;
    void (*entry)(void *argument);
    void *argument;
    void *resumer;
} coroutine_t;

/* `entry` must never return. Returns false if the host has no memory for the stack. */
bool coroutine_create(coroutine_t *coroutine, size_t stack_bytes, void (*entry)(void *argument),
                      void *argument);
void coroutine_destroy(coroutine_t *coroutine);
void coroutine_switch(coroutine_t *from, coroutine_t *to);

/* How much of the running coroutine's stack is still free. */
static inline size_t coroutine_room(const coroutine_t *coroutine) {
    return (size_t)((const char *)__builtin_frame_address(0) - coroutine->stack);
}
