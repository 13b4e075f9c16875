/* compile/lower_variables.c: loads and stores of arguments, locals, fields and pointers. */
#include "runtime/compile/lowering.h"

/* A struct up to this size is moved by an op for each word, which is quicker than a block op. */
enum { UNROLLED_BYTES = 32 };

static bool is_unrolled(uint32_t size) {
    return size <= UNROLLED_BYTES && size % WORD_BYTES == 0;
}

static address_t offset_by(address_t address, uint32_t bytes) {
    return (address_t){address.base, address.offset + (int32_t)bytes};
}

void push_from(lowering_t *l, type_t *type, address_t from) {
    storage_t storage = type_storage(l->rt, type);
    if (storage == STORAGE_VOID)
        invalid_il(l, "void is not a type of value");
    value_t value = push_type(l, type);
    if (storage != STORAGE_STRUCT) {
        emit_load(l, storage, value.at, from);
    } else if (is_unrolled(type_size(l->rt, type))) {
        /* The loads must not overwrite their own address. */
        if (value.words > 1 && from.base - value.at < value.words) {
            emit_move(l, scratch(l, 1), from.base, 1);
            from.base = scratch(l, 1);
        }
        for (uint32_t i = 0; i < value.words; i++)
            emit_load(l, STORAGE_I4, value.at + i, offset_by(from, i * WORD_BYTES));
        note_moved(l, l->ops->len - value.words, type);
    } else {
        emit(l, IR_LOAD_BLOCK, value.at, from.base, 0, from.offset)->extra =
            (int32_t)type_size(l->rt, type);
        note_moved(l, l->ops->len - 1, type);
    }
}

static bool holds_reference_at(pointer_map_t pointers, uint32_t offset) {
    for (uint32_t i = 0; i < pointers.count; i++)
        if (pointers.slots[i] == (pointer_slot_t)offset)
            return true;
    return false;
}

void pop_into(lowering_t *l, type_t *type, address_t to) {
    storage_t storage = type_storage(l->rt, type);
    coerce_to_type(l, 0, type);
    value_t value = pop(l);
    pointer_map_t pointers = value_pointers(l->rt, type);
    uint32_t first = l->ops->len;
    if (storage != STORAGE_STRUCT) {
        emit_store(l, storage, to, value.at);
    } else if (is_unrolled(type_size(l->rt, type))) {
        for (uint32_t i = 0; i < value.words; i++)
            emit_store(
                l, holds_reference_at(pointers, i * WORD_BYTES) ? STORAGE_REFERENCE : STORAGE_I4,
                offset_by(to, i * WORD_BYTES), value.at + i);
    } else {
        emit(l, IR_STORE_BLOCK, pointers.count > 0, to.base, value.at, to.offset)->extra =
            (int32_t)type_size(l->rt, type);
    }
    note_moved(l, first, type);
}

void emit_zeroing(lowering_t *l, address_t at, uint32_t size) {
    if (is_unrolled(size)) {
        for (uint32_t offset = 0; offset < size; offset += WORD_BYTES)
            emit_store(l, STORAGE_I4, offset_by(at, offset), REGISTER_ZERO);
        return;
    }
    uint32_t address = scratch(l, 2);
    emit(l, IR_ADD_I4_IMM, address, at.base, 0, at.offset);
    emit(l, IR_CONST_4, address + 1, 0, 0, (int32_t)size);
    emit(l, IR_FILL, REGISTER_ZERO, address, address + 1, 0);
}

void push_address(lowering_t *l, address_t address) {
    uint32_t at = push(l, STORAGE_INTERIOR).at;
    if (at != address.base || address.offset)
        emit(l, IR_ADD_I4_IMM, at, address.base, 0, address.offset);
}

void require_initialized(lowering_t *l, type_t *type) {
    if (!needs_initializing(l->rt, type) ||
        (l->method->owner == type && !strcmp(l->method->name, ".cctor")))
        return;
    emit_collecting(l, IR_INITIALIZE, 0, 0, 0)->type = type;
    /* A program can see when its own field initializers run, so they run when Mono's JIT and
     * Microsoft's would run them. The library's wait until they are needed. */
    if (type->flags & TYPE_BEFORE_FIELD_INIT && !type->assembly->in_library)
        g_array_append_val(l->early_types, type);
}

typedef enum { LOAD, ADDRESS, STORE } use_t;

static void use_place(lowering_t *l, use_t use, type_t *type, address_t address) {
    if (use == LOAD)
        push_from(l, type, address);
    else if (use == STORE)
        pop_into(l, type, address);
    else
        push_address(l, address);
}

static void use_variable(lowering_t *l, use_t use, bool is_local, uint64_t index) {
    if (index >= (is_local ? l->source.locals.count : l->argument_count))
        invalid_il(l, "there is no such argument or local");
    variable_t variable = (is_local ? l->locals : l->arguments)[index];
    use_place(l, use, variable.type, in_frame(variable.offset));
}

static void use_static(lowering_t *l, use_t use, field_t *field) {
    type_t *type = field_type(l->rt, field);
    type_object(l->rt, field->owner);
    require_initialized(l, field->owner);
    if (!field->is_thread_static) {
        use_place(l, use, type, (address_t){REGISTER_ZERO, (int32_t)static_address(l->rt, field)});
        return;
    }
    if (use == STORE)
        coerce_to_type(l, 0, type);
    uint32_t address = scratch(l, 1);
    emit_collecting(l, IR_THREAD_STATIC, address, 0, 0)->field = field;
    use_place(l, use, type, (address_t){address, 0});
}

/* ldfld may take a struct itself, which is in registers, in place of a pointer to it. */
void extract_field(lowering_t *l, field_t *field) {
    type_t *type = field_type(l->rt, field);
    uint32_t offset = field_offset(l->rt, field);
    uint32_t size = type_size(l->rt, type);
    value_t whole = pop(l);
    if (offset + size > whole.words * WORD_BYTES)
        invalid_il(l, "the value has no such field");
    value_t part = push_type(l, type);
    if (offset % WORD_BYTES)
        emit(l, IR_MOVE_BYTES, part.at, whole.at, 0, (int32_t)offset)->extra = (int32_t)size;
    else
        emit_move(l, part.at, whole.at + offset / WORD_BYTES, part.words);
    l->first_fresh = l->ops->len;
    storage_t storage = type_storage(l->rt, type);
    if (storage < STORAGE_I4)
        lower_small_integer(l, storage);
}

/* For a store, the object lies under the value. */
static address_t take_target(lowering_t *l, use_t use) {
    if (use != STORE)
        return pop_address(l);
    coerce(l, 1, STORAGE_I4);
    return (address_t){peek(l, 1)->at, 0};
}

static void use_field(lowering_t *l, use_t use, field_t *field) {
    if (field->flags & MEMBER_STATIC) {
        if (use != STORE)
            pop(l);
        use_static(l, use, field);
        drop(l, use == STORE);
        return;
    }
    value_t target = *peek(l, use == STORE);
    if (use == LOAD && field->owner->is_value_type &&
        (target.kind == STORAGE_STRUCT || target.type == field->owner)) {
        extract_field(l, field);
        return;
    }
    uint32_t offset = field_offset(l->rt, field);
    if (field->owner->is_value_type && target.kind == STORAGE_REFERENCE)
        offset += BOX_DATA;
    address_t address = offset_by(take_target(l, use), offset);
    /* Otherwise null shows as a fault in the addresses that are never mapped. */
    if (target.kind == STORAGE_REFERENCE && (use == ADDRESS || offset >= USER_BASE))
        emit(l, IR_CHECK_NULL, 0, address.base, 0, 0);
    use_place(l, use, field_type(l->rt, field), address);
    if (use == ADDRESS && target.kind == STORAGE_I4)
        peek(l, 0)->kind = STORAGE_I4;
    drop(l, use == STORE);
}

static void use_indirect(lowering_t *l, use_t use, type_t *type) {
    use_place(l, use, type, take_target(l, use));
    drop(l, use == STORE);
}

static void lower_block_copy(lowering_t *l, bool marks_cards) {
    uint32_t size = pop_word(l).at;
    uint32_t from = pop_word(l).at;
    emit(l, IR_COPY, from, pop_word(l).at, size, 0)->extra = marks_cards;
}

static void lower_block_fill(lowering_t *l) {
    uint32_t size = pop_word(l).at;
    uint32_t byte = pop_word(l).at;
    emit(l, IR_FILL, byte, pop_word(l).at, size, 0);
}

static void lower_initobj(lowering_t *l) {
    uint32_t size = type_size(l->rt, type_operand(l));
    address_t address = pop_address(l);
    push(l, STORAGE_I4); /* keeps its register from being used as scratch */
    emit_zeroing(l, address, size);
    pop(l);
}

static bool lower_pointer_access(lowering_t *l) {
    switch (l->instruction.opcode) {
    case CIL_LDIND_I1 ... CIL_LDIND_REF: use_indirect(l, LOAD, named_type(l)); break;
    case CIL_STIND_REF ... CIL_STIND_R8:
    case CIL_STIND_I: use_indirect(l, STORE, named_type(l)); break;
    case CIL_LDOBJ: use_indirect(l, LOAD, type_operand(l)); break;
    case CIL_STOBJ: use_indirect(l, STORE, type_operand(l)); break;
    case CIL_INITOBJ: lower_initobj(l); break;
    case CIL_CPOBJ:
        push_constant(l, STORAGE_I4, type_size(l->rt, type_operand(l)));
        lower_block_copy(l, value_pointers(l->rt, type_operand(l)).count > 0);
        break;
    case CIL_CPBLK: lower_block_copy(l, true); break;
    case CIL_INITBLK: lower_block_fill(l); break;
    case CIL_LOCALLOC: {
        uint32_t size = pop_word(l).at;
        emit(l, IR_STACK_ALLOCATE, push(l, STORAGE_I4).at, size, 0, 0);
        break;
    }
    default: return false;
    }
    return true;
}

void lower_dup(lowering_t *l) {
    peek(l, 0)->maker = (maker_t){0};
    value_t value = *peek(l, 0);
    value_t copy = value;
    copy.at = scratch(l, value.words);
    g_array_append_val(l->stack, copy);
    emit_move(l, copy.at, value.at, value.words);
}

bool lower_variables(lowering_t *l) {
    cil_opcode_t opcode = l->instruction.opcode;
    uint64_t index = (uint64_t)l->instruction.operand;
    /* Each run of opcodes is in the order of use_t. */
    switch (opcode) {
    case CIL_LDARG_0 ... CIL_LDARG_3: use_variable(l, LOAD, false, opcode - CIL_LDARG_0); break;
    case CIL_LDLOC_0 ... CIL_LDLOC_3: use_variable(l, LOAD, true, opcode - CIL_LDLOC_0); break;
    case CIL_STLOC_0 ... CIL_STLOC_3: use_variable(l, STORE, true, opcode - CIL_STLOC_0); break;
    case CIL_LDARG_S ... CIL_STARG_S: use_variable(l, opcode - CIL_LDARG_S, false, index); break;
    case CIL_LDLOC_S ... CIL_STLOC_S: use_variable(l, opcode - CIL_LDLOC_S, true, index); break;
    case CIL_LDARG ... CIL_STARG: use_variable(l, opcode - CIL_LDARG, false, index); break;
    case CIL_LDLOC ... CIL_STLOC: use_variable(l, opcode - CIL_LDLOC, true, index); break;
    case CIL_LDFLD ... CIL_STFLD: use_field(l, opcode - CIL_LDFLD, field_operand(l)); break;
    case CIL_LDSFLD ... CIL_STSFLD: use_static(l, opcode - CIL_LDSFLD, field_operand(l)); break;
    case CIL_DUP: lower_dup(l); break;
    case CIL_POP:
        pop(l);
        l->first_fresh = l->ops->len;
        break;
    default: return lower_pointer_access(l);
    }
    return true;
}
