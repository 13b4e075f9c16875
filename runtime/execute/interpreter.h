/* execute/interpreter.h: the back end that runs everywhere. */
#pragma once
#include "runtime/state.h"

/* Runs the thread from its innermost frame's op until an IR_EXIT. */
void interpret(runtime_t *rt);
