/* execute/interpreter.h: the back end that runs everywhere. */
#pragma once
#include "runtime/code/frame.h"

typedef enum {
    INTERPRETER_EXITED, /* at an IR_EXIT */
    INTERPRETER_HOT,    /* before an op of a body whose runs_until_hot is below 0 */
    INTERPRETER_LEFT,   /* `floor` has returned, or made a tail call */
} interpreter_stop_t;

/* Runs the thread from its innermost frame's op, which it always carries out. `floor` may be NULL.
 */
interpreter_stop_t interpret(runtime_t *rt, const frame_t *floor);
