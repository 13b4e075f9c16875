/* io/error.h: failures as values. Their messages are complete sentences for the user. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define TENPIN_ERROR g_quark_from_static_string("tenpin")

/* Sets *error and is false, so that a caller can `return FAIL(error, ...)`. */
#define FAIL(error, ...) (g_set_error((error), TENPIN_ERROR, 0, __VA_ARGS__), false)
