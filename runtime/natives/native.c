#include "runtime/natives/native.h"

uint64_t native_zero(G_GNUC_UNUSED runtime_t *rt, G_GNUC_UNUSED word_t *args,
                     G_GNUC_UNUSED method_t *method) {
    return 0;
}

uint64_t native_one(G_GNUC_UNUSED runtime_t *rt, G_GNUC_UNUSED word_t *args,
                    G_GNUC_UNUSED method_t *method) {
    return 1;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a native_fn
uint64_t native_same(G_GNUC_UNUSED runtime_t *rt, word_t *args, G_GNUC_UNUSED method_t *method) {
    return args[0];
}
