/* tests/runtime/programs/random_il.h: seeded programs that mix every kind of op in ways no compiler
 * does.
 */
#pragma once
#include <stdint.h>

/* The IL text of a program that always ends, and prints a hash of all that each method computed.
 * The caller frees it with g_free(). */
char *random_il_program(uint32_t seed);
