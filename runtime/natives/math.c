/* natives/math.c: the functions of Math and MathF that every library has, from the host's. */
#include <math.h>

#include "runtime/natives/native.h"

// clang-format off
#define UNARY_FUNCTIONS(X) \
    X(Acos, acos) X(Acosh, acosh) X(Asin, asin) X(Asinh, asinh) X(Atan, atan) X(Atanh, atanh) \
    X(Cbrt, cbrt) X(Ceiling, ceil) X(Cos, cos) X(Cosh, cosh) X(Exp, exp) X(Floor, floor) \
    X(Log, log) X(Log10, log10) X(Sin, sin) X(Sinh, sinh) X(Tan, tan) X(Tanh, tanh) \
    X(Abs, fabs) X(Round, nearbyint) X(Sqrt, sqrt)
#define BINARY_FUNCTIONS(X) X(Atan2, atan2) X(Pow, pow)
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
    {"System.Math:Abs(float)", float_fabs},
    {"System.Math:ModF(double,double*)", double_modf},
    {"System.MathF:ModF(float,float*)", float_modf},
    {0},
};
