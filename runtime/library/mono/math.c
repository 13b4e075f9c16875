/* mono/math.c: what Mono adds to natives/math.c: remainders, and the digits of a double. */
#include <math.h>

#include "runtime/natives/native.h"

NATIVE(double_remainder) {
    return double_result(fmod(double_argument(args), double_argument(args + 2)));
}

NATIVE(float_remainder) {
    return float_result(fmodf(float_argument(args), float_argument(args + 1)));
}

/* The library passes a printf format, always "%.Ne". We take the N and nothing else from it. */
NATIVE(double_to_string) {
    enum { MOST_DIGITS = 99 };
    const char *given = read_c_string(rt, non_null(rt, args[2], "format"));
    unsigned digits = (unsigned)g_ascii_strtoull(given + strcspn(given, "0123456789"), NULL, 10);
    char format[16];
    char text[2 * MOST_DIGITS];
    g_snprintf(format, sizeof format, "%%.%ue", MIN(digits, MOST_DIGITS));
    uint32_t length =
        (uint32_t)strlen(g_ascii_formatd(text, sizeof text, format, double_argument(args)));
    if (args[4]) {
        text[MIN(length, args[4] - 1)] = 0;
        memory_write(rt, args[3], text, MIN(length + 1, args[4]));
    }
    return length;
}

const native_t NUMBER_NATIVES[] = {
    {"Interop/Sys:DoubleToString(double,byte*,byte*,int)", double_to_string},
    {"System.Math:FMod(double,double)", double_remainder},
    {"System.MathF:FMod(float,float)", float_remainder},
    {0},
};
