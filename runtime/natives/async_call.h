/* natives/async_call.h: a delegate's BeginInvoke and EndInvoke, which run it on the thread pool. */
#pragma once
#include "runtime/natives/native.h"

native_fn begin_invoke, end_invoke;
