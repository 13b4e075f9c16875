/* runtime/native_tables.h: finds a library's natives. find_native() is in base/upcalls.h. */
#pragma once
#include "runtime/library/library.h"

/* Of native_t, by key. */
GHashTable *index_natives(const library_t *library);
