/* natives/interlocked.c: Interlocked and Volatile. Threads never switch inside a native
 * that does not wait, so a plain read and a plain write are atomic. */
#include "runtime/natives/native.h"

/* Most of these take the location first, and its size tells how wide the other arguments are. */
static uint32_t location_size(runtime_t *rt, const method_t *method) {
    return type_size(rt, method->signature->parameters->items[0]->inner);
}

static uint64_t operand(const word_t *args, uint32_t size, unsigned index) {
    return size == sizeof(uint64_t) ? (uint64_t)long_argument(args + 1 + 2UL * index)
                                    : args[1 + index];
}

NATIVE(compare_exchange) {
    uint32_t size = location_size(rt, method);
    uint64_t old = load_sized(rt, args[0], size);
    if (old == operand(args, size, 1))
        store_sized(rt, args[0], size, operand(args, size, 0));
    return old;
}

NATIVE(compare_exchange_reporting) {
    uint64_t old = compare_exchange(rt, args, method);
    store_sized(rt, args[3], 1, old == args[2]);
    return old;
}

NATIVE(exchange) {
    uint32_t size = location_size(rt, method);
    uint64_t old = load_sized(rt, args[0], size);
    store_sized(rt, args[0], size, operand(args, size, 0));
    return old;
}

/* For references, every argument is an address, and the last takes the result. */
NATIVE(compare_exchange_reference) {
    vaddr_t old = load_word(rt, args[0]);
    if (old == load_word(rt, args[2]))
        store_reference(rt, args[0], load_word(rt, args[1]));
    store_reference(rt, args[3], old);
    return 0;
}

NATIVE(exchange_reference) {
    vaddr_t old = load_word(rt, args[0]);
    store_reference(rt, args[0], load_word(rt, args[1]));
    store_reference(rt, args[2], old);
    return 0;
}

static uint64_t add_to(runtime_t *rt, vaddr_t location, uint32_t size, uint64_t amount) {
    uint64_t sum = load_sized(rt, location, size) + amount;
    store_sized(rt, location, size, sum);
    return sum;
}

NATIVE(add) {
    uint32_t size = location_size(rt, method);
    return add_to(rt, args[0], size, operand(args, size, 0));
}

NATIVE(increment) {
    return add_to(rt, args[0], location_size(rt, method), 1);
}

NATIVE(decrement) {
    return add_to(rt, args[0], location_size(rt, method), UINT64_MAX);
}

NATIVE(read_location) {
    word_t value[2] = {0};
    load_value(rt, method->signature->result, args[0], value);
    return (uint64_t)long_argument(value);
}

NATIVE(write_location) {
    store_value(rt, method->signature->parameters->items[1], args[0], args + 1);
    return 0;
}

#define INTERLOCKED "System.Threading.Interlocked:"
#define EXCHANGES(type)                                                               \
    {INTERLOCKED "CompareExchange(" type "&," type "," type ")", compare_exchange}, { \
        INTERLOCKED "Exchange(" type "&," type ")", exchange                          \
    }
#define COUNTERS(type)                                                                             \
    {INTERLOCKED "Add(" type "&," type ")", add}, {INTERLOCKED "Decrement(" type "&)", decrement}, \
    {                                                                                              \
        INTERLOCKED "Increment(" type "&)", increment                                              \
    }
#define ACCESSES(prefix, type)                                                 \
    {"System.Threading." prefix "Read(" type "&)", read_location}, {           \
        "System.Threading." prefix "Write(" type "&," type ")", write_location \
    }

const native_t INTERLOCKED_NATIVES[] = {
    EXCHANGES("int"),
    EXCHANGES("long"),
    EXCHANGES("intptr"),
    EXCHANGES("float"),
    EXCHANGES("double"),
    COUNTERS("int"),
    COUNTERS("long"),
    ACCESSES("Thread:Volatile", "byte"),
    ACCESSES("Thread:Volatile", "sbyte"),
    ACCESSES("Thread:Volatile", "short"),
    ACCESSES("Thread:Volatile", "ushort"),
    ACCESSES("Thread:Volatile", "int"),
    ACCESSES("Thread:Volatile", "uint"),
    ACCESSES("Thread:Volatile", "long"),
    ACCESSES("Thread:Volatile", "ulong"),
    ACCESSES("Thread:Volatile", "intptr"),
    ACCESSES("Thread:Volatile", "uintptr"),
    ACCESSES("Thread:Volatile", "float"),
    ACCESSES("Thread:Volatile", "double"),
    ACCESSES("Thread:Volatile", "object"),
    ACCESSES("Volatile:", "long"),
    ACCESSES("Volatile:", "ulong"),
    ACCESSES("Volatile:", "double"),
    {INTERLOCKED "CompareExchange(int&,int,int,bool&)", compare_exchange_reporting},
    {INTERLOCKED "CompareExchange(object&,object&,object&,object&)", compare_exchange_reference},
    {INTERLOCKED "Exchange(object&,object&,object&)", exchange_reference},
    {INTERLOCKED "MemoryBarrierProcessWide()", native_zero},
    {INTERLOCKED "Read(long&)", read_location},
    {"System.Threading.Thread:MemoryBarrier()", native_zero},
    {0},
};
