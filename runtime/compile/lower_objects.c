/* compile/lower_objects.c: boxes, casts, strings, tokens and typed references. */
#include "runtime/compile/compile.h"
#include "runtime/compile/lowering.h"
#include "runtime/library/library.h"

void lower_box(lowering_t *l, type_t *type) {
    if (!type->is_value_type)
        return;
    type_t *inner = nullable_inner(l->rt, type);
    type_object(l->rt, inner ? inner : type);
    coerce_to_type(l, 0, type);
    uint32_t at = peek(l, 0)->at;
    emit_collecting(l, IR_BOX, at, at, 0)->type = type;
    pop(l);
    push(l, STORAGE_REFERENCE);
}

/* Replaces the reference on top by what the op makes of it and `type`. */
static void apply_type(lowering_t *l, ir_opcode_t opcode, type_t *type, type_t *result) {
    type_object(l->rt, type);
    pop_word(l);
    uint32_t at = push_type(l, result).at;
    emit(l, opcode, at, at, 0, 0)->type = type;
}

static void lower_cast(lowering_t *l, ir_opcode_t opcode, type_t *type) {
    apply_type(l, opcode, type, builtin_type(l->rt, ELEMENT_OBJECT));
}

static void lower_unbox(lowering_t *l, type_t *type) {
    if (!nullable_inner(l->rt, type)) {
        apply_type(l, IR_UNBOX, type, byref_type(l->rt, type));
        return;
    }
    /* No box holds a Nullable, so there is nothing to point at until we make one (III.4.32). */
    int32_t offset = add_frame_bytes(l, type_size(l->rt, type));
    add_frame_value(l, type, offset, 0);
    apply_type(l, IR_UNBOX_NULLABLE, type, type);
    pop_into(l, type, in_frame(offset));
    push_address(l, in_frame(offset));
}

static void lower_unbox_any(lowering_t *l, type_t *type) {
    if (!type->is_value_type) {
        lower_cast(l, IR_CAST, type);
    } else if (nullable_inner(l->rt, type)) {
        apply_type(l, IR_UNBOX_NULLABLE, type, type);
    } else {
        lower_unbox(l, type);
        push_from(l, type, pop_address(l));
    }
}

/* The program's literals are made with its methods, as a JIT makes them. Most of the library's are
 * messages that are never needed, so they wait. */
static void lower_string(lowering_t *l) {
    type_t *string = builtin_type(l->rt, ELEMENT_STRING);
    const il_operand_t *written = written_operand(l);
    assembly_t *assembly = l->method->owner->assembly;
    literal_t *literal =
        written ? NULL : find_literal(l->rt, assembly, (token_t)l->instruction.operand);
    if (written || literal->slot || !assembly->in_library) {
        vaddr_t slot = written ? written->string_slot : literal_slot(l->rt, literal);
        push_from(l, string, (address_t){REGISTER_ZERO, (int32_t)slot});
    } else {
        emit_collecting(l, IR_LITERAL, scratch(l, 1), 0, 0)->literal = literal;
        push_type(l, string);
    }
}

static void push_handle(lowering_t *l, const char *type, word_t handle) {
    emit(l, IR_CONST_4, push_type(l, known_type(l->rt, type)).at, 0, 0, (int32_t)handle);
}

static void lower_token(lowering_t *l) {
    const il_operand_t *written = written_operand(l);
    token_t token = (token_t)l->instruction.operand;
    bool is_type = token_is_type(l);
    bool is_field = !is_type && (written ? written->field != NULL
                                         : token_names_field(l->method->owner->assembly, token));
    type_t *type = is_type ? type_operand(l) : NULL;
    field_t *field = is_field ? field_operand(l) : NULL;
    method_t *method = is_type || is_field ? NULL : method_operand(l);
    if (l->rt->library->lower_token)
        l->rt->library->lower_token(l, type, field, method);
    else if (is_type)
        push_handle(l, "System.RuntimeTypeHandle", type_object(l->rt, type));
    else if (is_field)
        push_handle(l, "System.RuntimeFieldHandle", field_handle(l->rt, field));
    else
        push_handle(l, "System.RuntimeMethodHandle", method_stub(l->rt, method));
}

static uint32_t typed_reference_part(lowering_t *l, value_t reference, const char *field) {
    return reference.at + known_offset(l->rt, field) / WORD_BYTES;
}

static value_t pop_typed_reference(lowering_t *l) {
    coerce_to_type(l, 0, builtin_type(l->rt, ELEMENT_TYPED_REFERENCE));
    return pop(l);
}

static void lower_make_typed_reference(lowering_t *l) {
    const typed_reference_fields_t *fields = &l->rt->library->typed_reference_fields;
    int32_t handle = (int32_t)type_object(l->rt, type_operand(l));
    uint32_t pointer = pop_word(l).at;
    value_t made = push_type(l, builtin_type(l->rt, ELEMENT_TYPED_REFERENCE));
    emit_move(l, typed_reference_part(l, made, fields->value), pointer, 1);
    emit(l, IR_CONST_4, typed_reference_part(l, made, fields->type), 0, 0, handle);
    if (fields->type_copy)
        emit(l, IR_CONST_4, typed_reference_part(l, made, fields->type_copy), 0, 0, handle);
    l->first_fresh = l->ops->len;
}

static void lower_typed_reference_value(lowering_t *l) {
    const typed_reference_fields_t *fields = &l->rt->library->typed_reference_fields;
    value_t reference = pop_typed_reference(l);
    emit(l, IR_CHECK_HANDLE, 0, typed_reference_part(l, reference, fields->type), 0, 0)->type =
        type_operand(l);
    emit_move(l, push(l, STORAGE_INTERIOR).at, typed_reference_part(l, reference, fields->value),
              1);
}

static void lower_typed_reference_type(lowering_t *l) {
    const typed_reference_fields_t *fields = &l->rt->library->typed_reference_fields;
    value_t reference = pop_typed_reference(l);
    emit_move(l, push_type(l, known_type(l->rt, "System.RuntimeTypeHandle")).at,
              typed_reference_part(l, reference, fields->type), 1);
    if (fields->handle_factory) {
        pop(l);
        push(l, STORAGE_I4);
        lower_nonvirtual_call(l, known_method(l->rt, fields->handle_factory));
    }
}

bool lower_objects(lowering_t *l) {
    switch (l->instruction.opcode) {
    case CIL_BOX: lower_box(l, type_operand(l)); break;
    case CIL_UNBOX: lower_unbox(l, type_operand(l)); break;
    case CIL_UNBOX_ANY: lower_unbox_any(l, type_operand(l)); break;
    case CIL_CASTCLASS: lower_cast(l, IR_CAST, type_operand(l)); break;
    case CIL_ISINST: lower_cast(l, IR_AS, type_operand(l)); break;
    case CIL_LDSTR: lower_string(l); break;
    case CIL_LDTOKEN: lower_token(l); break;
    case CIL_SIZEOF: push_constant(l, STORAGE_I4, type_size(l->rt, type_operand(l))); break;
    case CIL_MKREFANY: lower_make_typed_reference(l); break;
    case CIL_REFANYVAL: lower_typed_reference_value(l); break;
    case CIL_REFANYTYPE: lower_typed_reference_type(l); break;
    default: return false;
    }
    return true;
}
