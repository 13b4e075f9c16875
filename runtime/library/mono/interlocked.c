/* mono/interlocked.c: Interlocked and Volatile. */
#include "runtime/natives/interlocked.h"

NATIVE(compare_exchange_reporting) {
    uint64_t old = native_compare_exchange(rt, args, method);
    store_sized(rt, args[3], 1, old == args[2]);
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

#define INTERLOCKED "System.Threading.Interlocked:"
#define EXCHANGES(type)                                                                      \
    {INTERLOCKED "CompareExchange(" type "&," type "," type ")", native_compare_exchange}, { \
        INTERLOCKED "Exchange(" type "&," type ")", native_exchange                          \
    }
#define COUNTERS(type)                                            \
    {INTERLOCKED "Add(" type "&," type ")", native_add},          \
        {INTERLOCKED "Decrement(" type "&)", native_decrement}, { \
        INTERLOCKED "Increment(" type "&)", native_increment      \
    }
#define ACCESSES(prefix, type)                                               \
    {"System.Threading." prefix "Read(" type "&)", native_read}, {           \
        "System.Threading." prefix "Write(" type "&," type ")", native_write \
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
    {INTERLOCKED "Read(long&)", native_read},
    {"System.Threading.Thread:MemoryBarrier()", native_zero},
    {0},
};
