/* compile/fold_calls.c: calls that need no object for `this`, though the IL makes one.
 *
 * Any code for the arguments may lie between the object and its call. So the object is made as
 * usual, and its value remembers the instruction that made it, until it is copied or meets a
 * branch. A call that can do without it marks that instruction, and the method is lowered once
 * more. */
#include "runtime/compile/lowering.h"
#include "runtime/types/dispatch.h"

static void note_maker(lowering_t *l, type_t *subject) {
    peek(l, 0)->maker = (maker_t){l->il_offset, subject};
}

/* Returns whether this pass has left the object out already. */
static bool do_without(lowering_t *l, const value_t *object, stand_in_t stand_in) {
    uint8_t *mark = &l->stand_ins[object->maker.il_offset];
    bool is_left_out = *mark == stand_in;
    *mark = (uint8_t)stand_in;
    l->must_repeat |= !is_left_out;
    return is_left_out;
}

void lower_box_for_call(lowering_t *l, type_t *type) {
    stand_in_t stand_in = l->stand_ins[l->il_offset];
    if (stand_in == STAND_IN_NONE) {
        lower_box(l, type);
    } else if (stand_in == STAND_IN_COPY) {
        int32_t offset = add_frame_bytes(l, type_size(l->rt, type));
        add_frame_value(l, type, offset, 0);
        pop_into(l, type, in_frame(offset));
        push_address(l, in_frame(offset));
    }
    note_maker(l, type);
}

static bool lower_default_comparer(lowering_t *l, method_t *method) {
    static const char SPACE[] = "System.Collections.Generic";
    if (strcmp(method->name, "get_Default") != 0 || l->instruction.opcode != CIL_CALL ||
        l->constraint ||
        !(type_is_core(l->rt, method->owner, SPACE, "Comparer`1") ||
          type_is_core(l->rt, method->owner, SPACE, "EqualityComparer`1")))
        return false;
    if (l->stand_ins[l->il_offset] == STAND_IN_NONE)
        lower_nonvirtual_call(l, method);
    else
        push_constant(l, STORAGE_I4, 0);
    note_maker(l, method->owner);
    return true;
}

/* Of a fixed size. Also bool, char and the enums. */
static bool is_integer(runtime_t *rt, type_t *type) {
    element_t element = underlying_type(rt, type)->element;
    return element >= ELEMENT_BOOLEAN && element <= ELEMENT_U8;
}

/* Of the top two values, in the bits that their type has. */
static void lower_equality(lowering_t *l, type_t *type) {
    storage_t storage = type_storage(l->rt, type);
    lower_binary(l, IR_XOR_I4);
    if (storage < STORAGE_I4)
        lower_small_integer(l, storage);
    push_constant(l, integer_kind(peek(l, 0)), 0);
    emit_comparison(l, IR_SET_EQ_I4, CONDITION_EQ);
    push(l, STORAGE_I4);
}

static void push_copy(lowering_t *l, uint32_t depth) {
    value_t value = *peek(l, depth);
    emit_move(l, push(l, value.kind).at, value.at, value.words);
}

/* Moves the int32 on top down, in place of the `count` values under it. */
static void replace_under(lowering_t *l, uint32_t count) {
    uint32_t result = pop(l).at;
    drop(l, count);
    emit_move(l, push(l, STORAGE_I4).at, result, 1);
}

/* Pushes -1, 0 or 1 for the top two values. */
static void push_order(lowering_t *l, type_t *type) {
    element_t element = underlying_type(l->rt, type)->element;
    condition_t greater =
        element == ELEMENT_U4 || element == ELEMENT_U8 ? CONDITION_GT_UN : CONDITION_GT;
    push_copy(l, 1);
    push_copy(l, 1);
    emit_comparison(l, IR_SET_EQ_I4, greater);
    push(l, STORAGE_I4);
    push_copy(l, 1);
    push_copy(l, 3);
    emit_comparison(l, IR_SET_EQ_I4, greater);
    push(l, STORAGE_I4);
    lower_binary(l, IR_SUB_I4);
}

/* The libraries differ in the number that Compare gives for small integers, so those are left. */
static bool fold_comparer(lowering_t *l, const method_t *method, value_t comparer) {
    type_t *type = method->owner->arguments->items[0];
    bool orders = !strcmp(method->name, "Compare") && type_size(l->rt, type) >= WORD_BYTES;
    if (!is_integer(l->rt, type) || (!orders && strcmp(method->name, "Equals") != 0) ||
        !do_without(l, &comparer, STAND_IN_VALUE))
        return false;
    coerce_to_type(l, 0, type);
    coerce_to_type(l, 1, type);
    if (orders)
        push_order(l, type);
    else
        lower_equality(l, type);
    replace_under(l, orders ? 3 : 1);
    return true;
}

/* `this` is a box, or with a constraint, a pointer to the value. */
static bool fold_has_flag(lowering_t *l) {
    type_t *type = peek(l, 0)->maker.subject;
    if (!type || !type->is_enum || !is_integer(l->rt, type) ||
        (l->constraint ? l->constraint : peek(l, 1)->maker.subject) != type)
        return false;
    if (!l->constraint)
        do_without(l, peek(l, 1), STAND_IN_VALUE);
    if (!do_without(l, peek(l, 0), STAND_IN_VALUE))
        return false;
    if (l->constraint)
        push_from(l, type, (address_t){peek(l, 1)->at, 0});
    else
        push_copy(l, 1);
    push_copy(l, 1);
    lower_binary(l, IR_AND_I4);
    lower_equality(l, type);
    replace_under(l, 1);
    return true;
}

/* An enum hashes as its integer does. `this` is a pointer to it. */
static bool fold_hash_of_enum(lowering_t *l, method_t *method) {
    type_t *integer = underlying_type(l->rt, l->constraint);
    if (integer->element < ELEMENT_I1 || integer->element > ELEMENT_U8)
        return false;
    lower_nonvirtual_call(l, dispatch_method(l->rt, integer, method));
    return true;
}

static bool holds_managed_pointer(runtime_t *rt, type_t *type) {
    pointer_map_t pointers = value_pointers(rt, type);
    for (uint32_t i = 0; i < pointers.count; i++)
        if (pointers.slots[i] & SLOT_INTERIOR)
            return true;
    return false;
}

/* A pointer into a box keeps it alive, but one into a frame would outlive it. */
static bool may_hand_out_this(runtime_t *rt, const signature_t *signature) {
    for (uint32_t i = 0; i < signature->parameters->count; i++) {
        const type_t *parameter = signature->parameters->items[i];
        if (parameter->element == ELEMENT_BYREF && holds_managed_pointer(rt, parameter->inner))
            return true;
    }
    return holds_managed_pointer(rt, signature->result);
}

/* The method works on a copy, as it would in the box. A JIT leaves a generic method alone.
 * The copy lies in every frame of the caller, so a large one could overflow the stack. */
static bool fold_call_on_box(lowering_t *l, method_t *method, value_t box) {
    enum { LARGEST_COPY = 256 };
    type_t *type = box.maker.subject;
    method_t *own = method_is_virtual(method) && !method->definition
                        ? find_override(l->rt, type, method)
                        : NULL;
    if (!own || own->owner != type || own->flags & METHOD_ABSTRACT ||
        type_size(l->rt, type) > LARGEST_COPY ||
        may_hand_out_this(l->rt, method_signature(l->rt, own)) ||
        !do_without(l, &box, STAND_IN_COPY))
        return false;
    lower_nonvirtual_call(l, own);
    return true;
}

bool fold_call(lowering_t *l, method_t *method) {
    const signature_t *signature = method_signature(l->rt, method);
    if (signature->is_vararg || l->is_tail)
        return false;
    if (!signature->has_this)
        return lower_default_comparer(l, method);
    uint32_t count = signature->parameters->count;
    if (count == 1 && !strcmp(method->name, "HasFlag") &&
        type_is_core(l->rt, method->owner, "System", "Enum"))
        return fold_has_flag(l);
    if (l->constraint && l->constraint->is_enum &&
        method == known_method(l->rt, "System.Object:GetHashCode()"))
        return fold_hash_of_enum(l, method);
    value_t object = *peek(l, count);
    if (!object.maker.subject || l->constraint || l->instruction.opcode != CIL_CALLVIRT)
        return false;
    if (object.maker.subject->is_value_type)
        return fold_call_on_box(l, method, object);
    return method->owner == object.maker.subject && count == 2 && fold_comparer(l, method, object);
}
