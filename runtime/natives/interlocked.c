#include "runtime/natives/interlocked.h"

/* The size of the location tells how wide the other arguments are. */
static uint32_t location_size(runtime_t *rt, const method_t *method) {
    return type_size(rt, method->signature->parameters->items[0]->inner);
}

static uint64_t operand(const word_t *args, uint32_t size, unsigned index) {
    return size == sizeof(uint64_t) ? (uint64_t)long_argument(args + 1 + 2UL * index)
                                    : args[1 + index];
}

SHARED_NATIVE(native_compare_exchange) {
    uint32_t size = location_size(rt, method);
    uint64_t old = load_sized(rt, args[0], size);
    if (old == operand(args, size, 1))
        store_sized(rt, args[0], size, operand(args, size, 0));
    return old;
}

SHARED_NATIVE(native_exchange) {
    uint32_t size = location_size(rt, method);
    uint64_t old = load_sized(rt, args[0], size);
    store_sized(rt, args[0], size, operand(args, size, 0));
    return old;
}

static uint64_t add_to(runtime_t *rt, vaddr_t location, uint32_t size, uint64_t amount) {
    uint64_t sum = load_sized(rt, location, size) + amount;
    store_sized(rt, location, size, sum);
    return sum;
}

SHARED_NATIVE(native_add) {
    uint32_t size = location_size(rt, method);
    return add_to(rt, args[0], size, operand(args, size, 0));
}

SHARED_NATIVE(native_increment) {
    return add_to(rt, args[0], location_size(rt, method), 1);
}

SHARED_NATIVE(native_decrement) {
    return add_to(rt, args[0], location_size(rt, method), UINT64_MAX);
}

SHARED_NATIVE(native_read) {
    word_t value[2] = {0};
    load_value(rt, method->signature->result, args[0], value);
    return (uint64_t)long_argument(value);
}

SHARED_NATIVE(native_write) {
    store_value(rt, method->signature->parameters->items[1], args[0], args + 1);
    return 0;
}
