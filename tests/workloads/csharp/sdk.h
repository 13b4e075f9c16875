/* tests/workloads/csharp/sdk.h: the .NET SDK, for the tests that need one. */
#pragma once
#include "tests/support/spawn.h"

/* Skips the test unless DOTNET_ROOT is set or there is an SDK on PATH. */
void require_sdk(void);

/* Runs the SDK's dotnet with no network and no server, and asserts that it succeeds. */
outcome_t run_dotnet(const char *const *arguments);
#define DOTNET(...) run_dotnet((const char *const[]){__VA_ARGS__, NULL})

/* Makes `source` the Program.cs of a `dotnet new console` project, and builds that with a property
 * such as DebugType=portable. The assembly lasts until the next build. */
const char *dotnet_build(const char *source, const char *property);
