#include "runtime/execute/program.h"

#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/library.h"
#include "runtime/objects/text.h"
#include "runtime/threads/finalizer.h"
#include "runtime/threads/managed.h"
#include "runtime/types/loader.h"
#include "runtime/types/resolve.h"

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
    if (signature->has_this || signature->is_vararg || parameters->count > 1 ||
        (parameters->count && parameters->items[0] != strings))
        runtime_stop(rt, RUNTIME_FAILED,
                     "cannot run %s: Main must be static, and take string[] or nothing",
                     program->path);
    return method;
}

void shut_down(runtime_t *rt) {
    if (!rt->exit.is_exiting) {
        rt->exit.is_exiting = true;
        rt->thread->alerts = 0;
        rt->library->raise_exit_event(rt);
        rt->exit.is_shutting_down = true;
        scheduler_freeze(rt);
        if (rt->library->finalizes_at_exit)
            finalize_at_exit(rt);
    }
    runtime_exit(rt, rt->exit.code);
}

/* To the others the main thread has ended, but it comes back to run the ProcessExit handlers. */
static void outlive_foreground_threads(runtime_t *rt) {
    finish_managed_thread(rt, STATE_STOPPED);
    wait_for_foreground_threads(rt);
    if (rt->thread->object)
        rt->library->change_thread_state(rt, rt->thread->object, 0, STATE_STOPPED);
}

void run_main_thread(runtime_t *rt) {
    loader_start(rt);
    method_t *entry = entry_point(rt);
    vaddr_t empty = static_address(rt, known_field(rt, "System.String:Empty"));
    store_reference(rt, empty, intern_characters(rt, 0, 0));
    if (rt->library->start)
        rt->library->start(rt);
    initialize_type(rt, defined_type(rt, rt->loader->program, 1)); /* <Module> */

    const signature_t *signature = method_signature(rt, entry);
    vaddr_t arguments = signature->parameters->count ? string_vector(rt, rt->options.arguments) : 0;
    word_t result = 0;
    bool has_result = type_words(rt, signature->result) == 1;
    if (run_abortable(rt, entry, &arguments, has_result ? &result : NULL) && has_result)
        rt->exit.code = (int)result;
    outlive_foreground_threads(rt);
    shut_down(rt);
}
