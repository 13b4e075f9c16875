/* runtime/runtime.h: runs a .NET assembly in one process of the machine. */
#pragma once
#include "runtime/base/run.h"

/* Touches neither files nor the machine, so it cannot fail. */
runtime_t *runtime_create(process_t *process, const runtime_options_t *options);
void runtime_destroy(runtime_t *runtime);

/* Loads the assembly and runs it to its end. Call it once. */
runtime_result_t runtime_run(runtime_t *runtime);

/* Runs several instead, each in its own process of one machine. They take turns by the cycle count
 * until all have ended, or one ends as RUNTIME_FAILED, which leaves the others RUNTIME_HALTED. */
enum { MAX_RUNTIMES = 64 };
void runtime_run_together(runtime_t *const *runtimes, size_t count);

/* Once it has run. */
runtime_result_t runtime_result(const runtime_t *runtime);

/* Which of those that run together a site belongs to. The first one's sites are code addresses. */
size_t runtime_of_site(uint32_t site);

runtime_stats_t runtime_stats(const runtime_t *runtime);

/* Has no effect on the machine. Call it on the thread that runs the runtime, during or after. */
runtime_site_t runtime_describe_site(runtime_t *runtime, uint32_t site);
