/* mono/mono.h: the class library of Mono 6.8 and 6.12. */
#pragma once
#include "runtime/library/library.h"

extern const library_t MONO_LIBRARY;
