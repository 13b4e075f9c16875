#include "runtime/program.h"

#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/objects/text.h"
#include "runtime/threads/finalizer.h"
#include "runtime/types/loader.h"
#include "runtime/types/resolve.h"

enum { FINALIZER_GRACE_MILLISECONDS = 2000 };

program_t *program_state(runtime_t *rt) {
    static const runtime_part_t PROGRAM = {.size = sizeof(program_t)};
    return runtime_part(rt, &PROGRAM);
}

static method_t *entry_point(runtime_t *rt) {
    assembly_t *program = rt->loader->program;
    token_t token = program->image.entry_point;
    if (token_table(token) != TABLE_METHOD || !metadata_has(&program->image.metadata, token))
        runtime_stop(rt, RUNTIME_FAILED, "cannot run %s: it is a library, with no Main method",
                     program->path);
    method_t *method = resolve_method(rt, program, token, (generic_context_t){0});
    const signature_t *signature = method_signature(rt, method);
    const type_list_t *parameters = signature->parameters;
    type_t *strings = vector_type(rt, builtin_type(rt, ELEMENT_STRING));
    if (signature->has_this || parameters->count > 1 ||
        (parameters->count && parameters->items[0] != strings))
        runtime_stop(rt, RUNTIME_FAILED,
                     "cannot run %s: Main must be static, and take string[] or nothing",
                     program->path);
    return method;
}

static void wait_for_foreground_threads(runtime_t *rt) {
    rt->thread->is_background = true;
    const GPtrArray *threads = scheduler_threads(rt);
    for (guint i = 0; i < threads->len;) {
        thread_t *thread = threads->pdata[i++];
        if (!thread->is_background) {
            thread_wait(rt, thread, "the end of another thread", thread, WAIT_FOREVER);
            i = 0;
        }
    }
}

void shut_down(runtime_t *rt) {
    program_t *program = program_state(rt);
    if (!program->is_shutting_down) {
        program->is_shutting_down = true;
        gc_finalize_all(rt);
        finalizer_wait(rt, milliseconds_to_cycles(rt, FINALIZER_GRACE_MILLISECONDS));
    }
    runtime_exit(rt, program->exit_code);
}

void run_main_thread(runtime_t *rt) {
    loader_start(rt);
    method_t *entry = entry_point(rt);
    vaddr_t empty = static_address(rt, known_field(rt, "System.String:Empty"));
    store_reference(rt, empty, intern_characters(rt, 0, 0));
    initialize_type(rt, defined_type(rt, rt->loader->program, 1)); /* <Module> */

    const signature_t *signature = method_signature(rt, entry);
    vaddr_t arguments = signature->parameters->count ? string_vector(rt, rt->options.arguments) : 0;
    int result = (int)invoke_unguarded(rt, entry, &arguments);
    if (signature->result->element != ELEMENT_VOID)
        program_state(rt)->exit_code = result;
    wait_for_foreground_threads(rt);
    shut_down(rt);
}
