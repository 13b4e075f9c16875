/* cli/inspect/gather.h: takes each report as JSON, covering what --of and --all ask for. */
#pragma once
#include "cli/options.h"
#include "runtime/inspect/inspect.h"

typedef struct {
    const options_t *options;
    runtime_t *rt;
} scene_t;

/* Sets *error if --of names nothing that the report could show. */
typedef json_t *gather_fn(const scene_t *scene, GError **error);
gather_fn gather_stack, gather_heap, gather_object, gather_type, gather_statics, gather_roots,
    gather_locks, gather_map, gather_translate, gather_profile, gather_il;
