/* execute/program.h: the life of a program, from its first managed call to its last. */
#pragma once
#include "runtime/base/state.h"

/* The entry of the main thread. */
void run_main_thread(runtime_t *rt);

/* Raises ProcessExit, stops the other threads, runs the finalizers that remain if the library
 * expects that, and ends the run. */
_Noreturn void shut_down(runtime_t *rt);
