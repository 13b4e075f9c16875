/* natives/native.h: how a method of a class library is written in C. This folder holds the natives
 * that suit any library, and each library's folder holds its own.
 *
 * A native takes its arguments in registers, as words with `this` first, and has no guest frame.
 * The references among them are roots, so `args[i]` is good again after a collection, while a copy
 * of it is not. A result of up to two words is returned; a larger one is written over `args`.
 * A native may also stand in for a method that has IL. */
#pragma once
#include "runtime/base/scope.h"
#include "runtime/library/library.h"
#include "runtime/objects/text.h"
#include "runtime/types/loader.h"

#define NATIVE(name) static SHARED_NATIVE(name)

/* One that a header declares, for the tables of other files. */
#define SHARED_NATIVE(name)                                                \
    uint64_t name(G_GNUC_UNUSED runtime_t *rt, G_GNUC_UNUSED word_t *args, \
                  G_GNUC_UNUSED method_t *method)

/* For natives whose true answer on this machine is a constant, or that have nothing to do. */
native_fn native_zero, native_one;

/* Returns its first argument, for a conversion that changes nothing here. */
native_fn native_same;

/* For every library to list among its tables. */
extern const native_t MATH_NATIVES[];

/* A 64-bit argument takes two words. */
static inline int64_t long_argument(const word_t *args) {
    int64_t value = 0;
    memcpy(&value, args, sizeof value);
    return value;
}

static inline double double_argument(const word_t *args) {
    double value = 0;
    memcpy(&value, args, sizeof value);
    return value;
}

static inline float float_argument(const word_t *args) {
    float value = 0;
    memcpy(&value, args, sizeof value);
    return value;
}

static inline uint64_t double_result(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

static inline uint64_t float_result(float value) {
    word_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}
