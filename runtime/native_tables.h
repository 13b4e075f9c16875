/* runtime/native_tables.h: every table of natives, whichever stage its file is in. */
#pragma once
#include "runtime/natives/native.h"

/* Each table ends with a NULL key, and the list with NULL. */
extern const native_t *const NATIVE_TABLES[];

/* All of them, by key. */
GHashTable *index_natives(void);
