/* reflection/calls.h: calls methods with objects for arguments. `target` and `objects` are roots.
 */
#pragma once
#include "runtime/types/type.h"

/* Calls a method, virtually, with an object[] or null, and boxes its result. */
vaddr_t call_with_objects(runtime_t *rt, method_t *callee, vaddr_t *target, const vaddr_t *objects);

vaddr_t construct_with_objects(runtime_t *rt, method_t *constructor, const vaddr_t *objects);

/* Whether calling it with objects would put a `ref struct` in a box. */
bool boxes_what_it_cannot(runtime_t *rt, method_t *callee);

/* Whether it lacks generic arguments, so that it cannot be called. */
bool method_is_open(runtime_t *rt, method_t *method);

/* What a delegate of the method calls, if it is bound to that target, which may be null. */
method_t *method_for_target(runtime_t *rt, method_t *method, vaddr_t *target);
