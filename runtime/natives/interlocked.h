/* natives/interlocked.h: Interlocked and Volatile, for a location of any size, which is the first
 * argument. Threads never switch inside a native that does not wait, so a plain read and a plain
 * write are atomic. */
#pragma once
#include "runtime/natives/native.h"

/* For a location that holds no reference. The exchanges return its old value, and the sums its new.
 */
native_fn native_compare_exchange, native_exchange;
native_fn native_add, native_increment, native_decrement;

native_fn native_read, native_write;
