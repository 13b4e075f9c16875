/* compile/delegate.h: delegates. Invoke is two reads and one indirect call, for every kind:
 *
 *                      receiver           entry
 *   closed             the target         the method, with ENTRY_UNBOX if the target is a box
 *   open               null               the method or its virtual thunk, with ENTRY_DROP_FIRST
 *   multicast          the delegate       the delegate type's multicast thunk
 *
 * The library says which of its fields hold them. */
#pragma once
#include "runtime/types/type.h"

const delegate_layout_t *delegate_layout(runtime_t *rt);

/* Whether it is one of the methods that a delegate type leaves to the runtime. */
bool is_delegate_member(runtime_t *rt, const method_t *method);

/* Raises ArgumentException for a type that is no delegate. */
method_t *delegate_invoke_method(runtime_t *rt, type_t *type);

/* What a delegate's constructor does, with a function pointer from ldftn or ldvirtftn. */
void bind_delegate(runtime_t *rt, vaddr_t delegate, vaddr_t target, vaddr_t function);

/* A delegate of the same type, which calls the list that the library will give it. */
vaddr_t new_multicast_delegate(runtime_t *rt, vaddr_t like);
