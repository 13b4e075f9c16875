#include "runtime/natives/native.h"

SHARED_NATIVE(native_zero) {
    return 0;
}

SHARED_NATIVE(native_one) {
    return 1;
}

SHARED_NATIVE(native_same) {
    return args[0];
}
