/* dotnet/dotnet.h: the class library of .NET 10, as it is built for CoreCLR on 64-bit Linux. */
#pragma once
#include "runtime/library/library.h"

extern const library_t DOTNET_LIBRARY;

/* The shared framework that `given` names, which the caller frees with g_free(); or NULL. It may be
 * the folder of System.Private.CoreLib.dll, or the root of an installation, and it may be NULL. */
char *dotnet_library_find(const char *given);

bool is_dotnet_library(const char *given);
