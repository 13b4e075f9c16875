/* compile/lower_calls.c: calls of every kind, newobj, and function pointers. */
#include "runtime/compile/binding.h"
#include "runtime/compile/delegate.h"
#include "runtime/compile/lowering.h"
#include "runtime/library/library.h"
#include "runtime/objects/text.h"
#include "runtime/types/dispatch.h"

/* A vararg call's extra arguments count as one: see pack_extras(). */
static uint32_t value_count(const signature_t *signature) {
    return signature_arity(signature) + signature->is_vararg;
}

static value_t *this_value(lowering_t *l, const signature_t *signature) {
    return peek(l, value_count(signature) - 1);
}

static void coerce_parameters(lowering_t *l, const signature_t *signature) {
    const type_list_t *parameters = signature->parameters;
    for (uint32_t i = 0; i < parameters->count; i++)
        coerce_to_type(l, signature->is_vararg + i, parameters->items[parameters->count - 1 - i]);
}

static void coerce_arguments(lowering_t *l, const signature_t *signature) {
    coerce_parameters(l, signature);
    if (signature->has_this)
        coerce(l, value_count(signature) - 1, STORAGE_I4);
}

/* Emits an op that takes the arguments, and leaves the result in their place. */
static ir_op_t *emit_with_arguments(lowering_t *l, ir_opcode_t opcode, const signature_t *signature,
                                    uint32_t b) {
    uint32_t count = value_count(signature);
    uint32_t first = count ? peek(l, count - 1)->at : scratch(l, 0);
    ir_op_t *op = emit_collecting(l, opcode, first, first, b);
    note_moved(l, l->ops->len - 1, signature->result);
    drop(l, count);
    push_type(l, signature->result);
    return op;
}

void emit_call(lowering_t *l, const signature_t *signature, method_t *method, uint32_t target) {
    ir_opcode_t opcode = method ? IR_CALL : IR_CALL_INDIRECT;
    if (l->is_tail && !signature->is_vararg &&
        type_words(l->rt, signature->result) ==
            type_words(l->rt, method_signature(l->rt, l->method)->result))
        opcode = IR_TAIL_CALL;
    ir_op_t *op = emit_with_arguments(l, opcode, signature, target);
    op->method = method;
    op->extra = signature_shape(l->rt, signature);
}

/* A method's first call makes the type objects that it names. The library names far more than it
 * uses, so there each waits until one of its own methods is called. */
static void name_type(lowering_t *l, type_t *type) {
    if (!l->method->owner->assembly->in_library)
        type_object(l->rt, type);
}

void lower_nonvirtual_call(lowering_t *l, method_t *method) {
    const signature_t *signature = method_signature(l->rt, method);
    const binding_t *binding = method_binding(l->rt, method);
    name_type(l, method->owner);
    coerce_arguments(l, signature);
    if (binding->intrinsic && binding->intrinsic(l, method))
        return;
    if (!binding->native) {
        emit_call(l, signature, method, 0);
        return;
    }
    ir_op_t *op = emit_with_arguments(l, IR_NATIVE, signature, 0);
    op->method = method;
    op->extra = (int32_t)type_words(l->rt, signature->result);
}

/* Reads the object's type pointer, then the method's slot, into a register. */
static void emit_lookup(lowering_t *l, method_t *method, uint32_t object, uint32_t to) {
    emit_load(l, STORAGE_I4, to, (address_t){object, 0});
    int32_t offset = 0;
    if (type_is_interface(method->owner) || method->definition)
        emit(l, IR_FIND_SLOT, to, to, 0, 0)->method = method;
    else
        offset = (int32_t)slot_offset(l->rt, method_slot(l->rt, method));
    emit_load(l, STORAGE_I4, to, (address_t){to, offset});
}

static void lower_virtual_call(lowering_t *l, method_t *method) {
    const signature_t *signature = method_signature(l->rt, method);
    if (!signature->has_this)
        invalid_il(l, "callvirt names a static method");
    coerce_arguments(l, signature);
    uint32_t object = this_value(l, signature)->at;
    if (method_binding(l->rt, method)->intrinsic == lower_delegate_invoke) {
        lower_delegate_invoke(l, method);
    } else if (method->flags & METHOD_VIRTUAL &&
               !(method->owner->is_value_type &&
                 this_value(l, signature)->kind != STORAGE_REFERENCE)) {
        name_type(l, method->owner);
        emit_lookup(l, method, object, scratch(l, 1));
        emit_call(l, signature, NULL, scratch(l, 1));
    } else {
        emit_load(l, STORAGE_I4, scratch(l, 1), (address_t){object, 0}); /* the null check */
        lower_nonvirtual_call(l, method);
    }
}

bool lower_delegate_invoke(lowering_t *l, method_t *method) {
    const signature_t *signature = method_signature(l->rt, method);
    const delegate_layout_t *layout = delegate_layout(l->rt);
    value_t *delegate = this_value(l, signature);
    uint32_t target = scratch(l, 1);
    emit_load(l, STORAGE_I4, target, (address_t){delegate->at, (int32_t)layout->entry});
    emit_load(l, STORAGE_I4, delegate->at, (address_t){delegate->at, (int32_t)layout->receiver});
    emit_call(l, signature, NULL, target);
    return true;
}

/* III.2.1: `this` is a pointer to a value of the constraint's type. */
static void lower_constrained_call(lowering_t *l, method_t *method, type_t *type) {
    const signature_t *signature = method_signature(l->rt, method);
    method_t *own = type->is_value_type ? dispatch_method(l->rt, type, method) : NULL;
    if (own && own->owner == type) {
        lower_nonvirtual_call(l, own);
        return;
    }
    coerce_arguments(l, signature);
    uint32_t pointer = this_value(l, signature)->at;
    if (own) {
        push_from(l, type, (address_t){pointer, 0});
        lower_box(l, type);
        emit_move(l, pointer, pop(l).at, 1);
    } else {
        emit_load(l, STORAGE_REFERENCE, pointer, (address_t){pointer, 0});
    }
    this_value(l, signature)->kind = STORAGE_REFERENCE;
    lower_virtual_call(l, method);
}

static const signature_t *signature_operand(lowering_t *l, column_t column) {
    assembly_t *assembly = l->method->owner->assembly;
    blob_t blob = metadata_blob(&assembly->image.metadata, column,
                                token_row((token_t)l->instruction.operand));
    return parse_signature(l->rt, assembly, blob, method_context(l->rt, l->method));
}

/* Moves a vararg call's extra arguments into the caller's frame, and passes their address last:
 * their number, then for each its type handle and its value in whole words. */
static void pack_extras(lowering_t *l) {
    runtime_t *rt = l->rt;
    const il_operand_t *written = written_operand(l);
    const signature_t *site = written ? written->signature : NULL;
    if (!written && token_table((token_t)l->instruction.operand) == TABLE_MEMBER_REF)
        site = signature_operand(l, MEMBER_REF_SIGNATURE);
    const type_list_t *extras = site ? site->extras : type_list(rt, NULL, 0);
    for (uint32_t i = extras->count; i-- > 0;) {
        type_t *type = extras->items[i];
        int32_t offset = add_frame_bytes(l, type_size(rt, type));
        add_frame_value(l, type, offset, 0);
        pop_into(l, type, in_frame(offset));
        push_constant(l, STORAGE_I4, type_object(rt, type));
        emit_store(l, STORAGE_I4, in_frame(add_frame_bytes(l, WORD_BYTES)), pop(l).at);
    }
    address_t list = in_frame(add_frame_bytes(l, WORD_BYTES));
    push_constant(l, STORAGE_I4, extras->count);
    emit_store(l, STORAGE_I4, list, pop(l).at);
    push_address(l, list);
}

static method_t *callee_operand(lowering_t *l) {
    method_t *method = method_operand(l);
    if (method_signature(l->rt, method)->is_vararg)
        pack_extras(l);
    return method;
}

static void lower_arglist(lowering_t *l) {
    if (!method_signature(l->rt, l->method)->is_vararg)
        invalid_il(l, "arglist is outside a vararg method");
    uint32_t last = shape_arguments(method_shape(l->rt, l->method)) - 1;
    push_from(l, known_type(l->rt, "System.RuntimeArgumentHandle"),
              in_frame((int32_t)(FRAME_ARGUMENTS + last * WORD_BYTES)));
}

/* A constructor needs an address, so a new struct is built in the frame. Each type needs only one
 * such place, because the value leaves it as soon as its constructor returns. */
address_t temporary_for(lowering_t *l, type_t *type) {
    for (guint i = 0; i < l->temporaries->len; i++)
        if (g_array_index(l->temporaries, variable_t, i).type == type)
            return in_frame(g_array_index(l->temporaries, variable_t, i).offset);
    variable_t temporary = {type, add_frame_bytes(l, type_size(l->rt, type))};
    add_frame_value(l, type, temporary.offset, 0);
    g_array_append_val(l->temporaries, temporary);
    return in_frame(temporary.offset);
}

static void lower_new_struct(lowering_t *l, method_t *constructor, uint32_t count) {
    type_t *type = constructor->owner;
    address_t place = temporary_for(l, type);
    emit_zeroing(l, place, align_up(type_size(l->rt, type), WORD_BYTES));
    emit(l, IR_ADD_I4_IMM, insert_words(l, count, 1), place.base, 0, place.offset);
    lower_nonvirtual_call(l, constructor);
    push_from(l, type, place);
}

static void lower_new_instance(lowering_t *l, method_t *constructor, uint32_t count) {
    type_t *type = constructor->owner;
    if (type->flags & (TYPE_ABSTRACT | TYPE_INTERFACE))
        invalid_il(l, "newobj names an abstract type");
    type_object(l->rt, type);
    uint32_t result = insert_words(l, count, 2);
    emit_collecting(l, IR_NEW_OBJECT, result, 0, 0)->type = type;
    emit_move(l, result + 1, result, 1);
    peek(l, count)->kind = peek(l, count + 1)->kind = STORAGE_REFERENCE;
    lower_nonvirtual_call(l, constructor);
}

static void lower_new(lowering_t *l, method_t *constructor) {
    const library_t *library = l->rt->library;
    type_t *type = constructor->owner;
    signature_t factory = *method_signature(l->rt, constructor);
    if (!method_is_constructor(constructor) || !factory.has_this)
        invalid_il(l, "newobj names a method that is not a constructor");
    factory.has_this = false;
    factory.result = type;
    coerce_parameters(l, &factory);
    if (type_is_array(type)) {
        emit_with_arguments(l, IR_NEW_ARRAY, &factory, 0)->method = constructor;
    } else if (type->element == ELEMENT_STRING) {
        lower_nonvirtual_call(l, string_factory(l->rt, constructor));
    } else if (library->wraps_pointer && library->wraps_pointer(l->rt, type)) {
        pop(l); /* it is the pointer, and nothing more */
        push_type(l, type);
    } else if (type->is_value_type) {
        lower_new_struct(l, constructor, value_count(&factory));
    } else {
        lower_new_instance(l, constructor, value_count(&factory));
    }
}

static void lower_indirect_call(lowering_t *l) {
    const il_operand_t *written = written_operand(l);
    const signature_t *signature =
        written ? written->signature : signature_operand(l, SIGNATURE_BLOB);
    if (!signature || signature->is_vararg)
        invalid_il(l, "calli needs a signature with a fixed number of arguments");
    /* The target stays on top, as a vararg's list would, while the arguments change size. */
    signature_t with_target = *signature;
    with_target.is_vararg = true;
    coerce_arguments(l, &with_target);
    emit_call(l, signature, NULL, pop_word(l).at);
}

static void lower_jump_to_method(lowering_t *l) {
    for (uint32_t i = 0; i < l->argument_count; i++)
        push_from(l, l->arguments[i].type, in_frame(l->arguments[i].offset));
    l->is_tail = true;
    lower_nonvirtual_call(l, method_operand(l));
    lower_return(l);
}

/* With a constraint, a static method of an interface means the type's own. */
static method_t *constrained_target(lowering_t *l, method_t *method) {
    return l->constraint ? dispatch_method(l->rt, l->constraint, method) : method;
}

static void lower_virtual_pointer(lowering_t *l, method_t *method) {
    uint32_t object = pop_word(l).at;
    if (method->flags & METHOD_VIRTUAL) {
        emit_lookup(l, method, object, push(l, STORAGE_I4).at);
    } else {
        emit_load(l, STORAGE_I4, object, (address_t){object, 0});
        push_constant(l, STORAGE_I4, method_stub(l->rt, method));
    }
}

static void lower_call(lowering_t *l, method_t *method) {
    if (fold_call(l, method))
        return;
    if (l->instruction.opcode == CIL_CALL)
        lower_nonvirtual_call(l, constrained_target(l, method));
    else if (l->constraint)
        lower_constrained_call(l, method, l->constraint);
    else
        lower_virtual_call(l, method);
}

bool lower_calls(lowering_t *l) {
    switch (l->instruction.opcode) {
    case CIL_CALL:
    case CIL_CALLVIRT: lower_call(l, callee_operand(l)); break;
    case CIL_NEWOBJ: lower_new(l, callee_operand(l)); break;
    case CIL_CALLI: lower_indirect_call(l); break;
    case CIL_JMP: lower_jump_to_method(l); break;
    case CIL_ARGLIST: lower_arglist(l); break;
    case CIL_LDFTN:
        push_constant(l, STORAGE_I4, method_stub(l->rt, constrained_target(l, method_operand(l))));
        break;
    case CIL_LDVIRTFTN: lower_virtual_pointer(l, method_operand(l)); break;
    default: return false;
    }
    return true;
}
