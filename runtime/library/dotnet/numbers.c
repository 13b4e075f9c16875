/* dotnet/numbers.c: Interlocked, and what .NET adds to natives/math.c. */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/natives/interlocked.h"

#include <math.h>

NATIVE(exchange_reference) {
    vaddr_t old = load_word(rt, args[0]);
    store_reference(rt, args[0], args[1]);
    return old;
}

NATIVE(compare_exchange_reference) {
    vaddr_t old = load_word(rt, args[0]);
    if (old == args[2])
        store_reference(rt, args[0], args[1]);
    return old;
}

NATIVE(add_int) {
    return native_add(rt, args, method) - args[1];
}

NATIVE(add_long) {
    return native_add(rt, args, method) - (uint64_t)long_argument(args + 1);
}

NATIVE(double_log2) {
    return double_result(log2(double_argument(args)));
}

NATIVE(float_log2) {
    return float_result(log2f(float_argument(args)));
}

NATIVE(double_fma) {
    return double_result(
        fma(double_argument(args), double_argument(args + 2), double_argument(args + 4)));
}

NATIVE(float_fma) {
    return float_result(
        fmaf(float_argument(args), float_argument(args + 1), float_argument(args + 2)));
}

NATIVE(double_sincos) {
    store_sized(rt, args[2], sizeof(double), double_result(sin(double_argument(args))));
    store_sized(rt, args[3], sizeof(double), double_result(cos(double_argument(args))));
    return 0;
}

NATIVE(float_sincos) {
    store_sized(rt, args[1], sizeof(float), float_result(sinf(float_argument(args))));
    store_sized(rt, args[2], sizeof(float), float_result(cosf(float_argument(args))));
    return 0;
}

#define INTERLOCKED "System.Threading.Interlocked:"
#define EXCHANGES(type)                                                                      \
    {INTERLOCKED "CompareExchange(" type "&," type "," type ")", native_compare_exchange}, { \
        INTERLOCKED "Exchange(" type "&," type ")", native_exchange                          \
    }

const native_t DOTNET_NUMBERS[] = {
    EXCHANGES("byte"),
    EXCHANGES("ushort"),
    EXCHANGES("int"),
    EXCHANGES("long"),
    EXCHANGES("intptr"),
    EXCHANGES("uintptr"),
    {INTERLOCKED "CompareExchangeObject", compare_exchange_reference},
    {INTERLOCKED "ExchangeAdd(int&,int)", add_int},
    {INTERLOCKED "ExchangeAdd(long&,long)", add_long},
    {INTERLOCKED "ExchangeObject", exchange_reference},
    {"Interlocked_MemoryBarrierProcessWide", native_zero},
    {"System.Math:FusedMultiplyAdd", double_fma},
    {"System.Math:Log2", double_log2},
    {"System.Math:SinCos", double_sincos},
    {"System.MathF:FusedMultiplyAdd", float_fma},
    {"System.MathF:Log2", float_log2},
    {"System.MathF:SinCos", float_sincos},
    {0},
};
