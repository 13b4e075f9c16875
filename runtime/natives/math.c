/* natives/math.c: Math, MathF, and the digits of a double, all from the host's C library. */
#include <math.h>

#include "runtime/natives/native.h"

// clang-format off
#define UNARY_FUNCTIONS(X) \
    X(Acos, acos) X(Acosh, acosh) X(Asin, asin) X(Asinh, asinh) X(Atan, atan) X(Atanh, atanh) \
    X(Cbrt, cbrt) X(Ceiling, ceil) X(Cos, cos) X(Cosh, cosh) X(Exp, exp) X(Floor, floor) \
    X(Log, log) X(Log10, log10) X(Sin, sin) X(Sinh, sinh) X(Tan, tan) X(Tanh, tanh) \
    X(Abs, fabs) X(Round, nearbyint) X(Sqrt, sqrt)
#define BINARY_FUNCTIONS(X) X(Atan2, atan2) X(FMod, fmod) X(Pow, pow)
// clang-format on

#define DEFINE_UNARY(name, function)                            \
    NATIVE(double_##function) {                                 \
        return double_result(function(double_argument(args)));  \
    }                                                           \
    NATIVE(float_##function) {                                  \
        return float_result(function##f(float_argument(args))); \
    }
#define DEFINE_BINARY(name, function)                                                     \
    NATIVE(double_##function) {                                                           \
        return double_result(function(double_argument(args), double_argument(args + 2))); \
    }                                                                                     \
    NATIVE(float_##function) {                                                            \
        return float_result(function##f(float_argument(args), float_argument(args + 1))); \
    }
UNARY_FUNCTIONS(DEFINE_UNARY)
BINARY_FUNCTIONS(DEFINE_BINARY)

NATIVE(double_modf) {
    double whole = 0;
    double fraction = modf(double_argument(args), &whole);
    store_sized(rt, args[2], sizeof whole, double_result(whole));
    return double_result(fraction);
}

NATIVE(float_modf) {
    float whole = 0;
    float fraction = modff(float_argument(args), &whole);
    store_sized(rt, args[1], sizeof whole, float_result(whole));
    return float_result(fraction);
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

#define LIST_UNARY(name, function)                        \
    {"System.Math:" #name "(double)", double_##function}, \
        {"System.MathF:" #name "(float)", float_##function},
#define LIST_BINARY(name, function)                              \
    {"System.Math:" #name "(double,double)", double_##function}, \
        {"System.MathF:" #name "(float,float)", float_##function},

const native_t MATH_NATIVES[] = {
    // clang-format off
    UNARY_FUNCTIONS(LIST_UNARY)
    BINARY_FUNCTIONS(LIST_BINARY)
    // clang-format on
    {"Interop/Sys:DoubleToString(double,byte*,byte*,int)", double_to_string},
    {"System.Math:Abs(float)", float_fabs},
    {"System.Math:ModF(double,double*)", double_modf},
    {"System.MathF:ModF(float,float*)", float_modf},
    {0},
};
