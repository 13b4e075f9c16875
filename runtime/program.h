/* runtime/program.h: the life of a program, from its first managed call to its last. */
#pragma once
#include "runtime/state.h"

/* The entry of the main thread. */
void run_main_thread(runtime_t *rt);

typedef struct {
    int exit_code; /* Environment.ExitCode */
    bool is_shutting_down;
} program_t;

program_t *program_state(runtime_t *rt);

/* Runs the finalizers that remain, as Mono does, and ends the run with the exit code. */
_Noreturn void shut_down(runtime_t *rt);
