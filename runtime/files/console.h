/* files/console.h: the standard streams, none of which is a terminal. */
#pragma once
#include "runtime/base/state.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR, FIRST_FILE_HANDLE };

/* Each returns the count, or -1 if that stream does not go that way. */
int64_t console_read(runtime_t *rt, word_t handle, uint8_t *bytes, uint32_t size);
int64_t console_write(runtime_t *rt, word_t handle, const uint8_t *bytes, uint32_t size);
