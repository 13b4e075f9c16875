/* reflection/calls.h: calls methods with objects for arguments. `target` and `objects` are roots.
 */
#pragma once
#include "runtime/types/type.h"

/* Calls a method, virtually, with an object[] or null, and boxes its result. */
vaddr_t call_with_objects(runtime_t *rt, method_t *callee, vaddr_t *target, const vaddr_t *objects);

vaddr_t construct_with_objects(runtime_t *rt, method_t *constructor, const vaddr_t *objects);

/* The same two, from the address of a list with a managed pointer to each argument. The list must
 * not move, and the collector must keep its pointers up to date. */
vaddr_t call_with_addresses(runtime_t *rt, method_t *callee, vaddr_t *target, vaddr_t addresses);
vaddr_t construct_with_addresses(runtime_t *rt, method_t *constructor, vaddr_t addresses);

/* Whether calling it with objects would put a `ref struct` in a box. */
bool boxes_what_it_cannot(runtime_t *rt, method_t *callee);

/* Whether it lacks generic arguments, so that it cannot be called. */
bool method_is_open(runtime_t *rt, method_t *method);

/* What a delegate of the method calls, if it is bound to that target, which may be null. */
method_t *method_for_target(runtime_t *rt, method_t *method, vaddr_t *target);

typedef enum { DELEGATE_MISFITS, DELEGATE_OPEN, DELEGATE_CLOSED } delegate_fit_t;

/* How a delegate of that type could call the method. A closed one passes the target first. */
delegate_fit_t delegate_fit(runtime_t *rt, type_t *delegate, method_t *method, vaddr_t target);
