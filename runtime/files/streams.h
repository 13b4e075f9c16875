/* files/streams.h: the guest's open files. Handles 0 to 2 are the standard streams. */
#pragma once
#include "runtime/state.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR, FIRST_FILE_HANDLE };

/* The host's descriptor of an open file, or -1. */
int stream_descriptor(runtime_t *rt, word_t handle);

/* Writes all of it, or returns false and sets errno. */
bool write_fully(int file, const uint8_t *bytes, size_t size);

/* In natives/console.c. Each returns the count, or -1 if that stream does not go that way. */
int64_t console_read(runtime_t *rt, word_t handle, uint8_t *bytes, uint32_t size);
int64_t console_write(runtime_t *rt, word_t handle, const uint8_t *bytes, uint32_t size);
