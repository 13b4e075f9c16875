/* tests/support/test.h: cmocka, with the headers that it needs before it. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#ifdef __clang_analyzer__
/* A failure leaves the test by longjmp, which the analyser cannot see. */
#undef fail
#define fail() __builtin_trap()
#endif

#define assert_contains(text, part)                              \
    do {                                                         \
        if (!strstr((text), (part)))                             \
            fail_msg("expected \"%s\" in:\n%s", (part), (text)); \
    } while (0)

/* Defines a test that has no use for cmocka's state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
