/* runtime/program.h: the life of a program, from its first managed call to its last. */
#pragma once
#include "runtime/state.h"

/* The entry of the main thread. */
void run_main_thread(runtime_t *rt);

typedef struct {
    int exit_code; /* Environment.ExitCode */
    bool is_exiting;
    bool is_shutting_down; /* the ProcessExit handlers have run too */
} program_t;

program_t *program_state(runtime_t *rt);

/* Raises ProcessExit, stops the other threads, runs the finalizers that remain, and ends the run.
 */
_Noreturn void shut_down(runtime_t *rt);
