/* compile/lower.c: lays out a method's frame, walks its IL, and packs the result into a body. */
#include "runtime/base/host_room.h"
#include "runtime/compile/lowering.h"
#include "runtime/types/names.h"

enum {
    STRAIGHT_LINE_CYCLES = TALLY_MAX_CYCLES / 4,
    MAX_FRAME_BYTES = 1 << 28,
};

void invalid_il(const lowering_t *l, const char *problem) {
    raise_exception(l->rt, "System.InvalidProgramException", "Invalid IL in %s at IL_%04x: %s.",
                    method_name(l->rt, l->method), shown_il_offset(l->il_offset), problem);
}

static const il_operand_t *operand_for(lowering_t *l, token_t token) {
    if (!l->source.operands)
        return NULL;
    if (token_row(token) - 1 >= l->source.operand_count)
        invalid_il(l, "a token is out of range");
    return &l->source.operands[token_row(token) - 1];
}

const il_operand_t *written_operand(lowering_t *l) {
    return operand_for(l, (token_t)l->instruction.operand);
}

static void *required(lowering_t *l, void *operand) {
    if (!operand)
        invalid_il(l, "a token is of the wrong kind");
    return operand;
}

static type_t *type_for(lowering_t *l, token_t token) {
    const il_operand_t *written = operand_for(l, token);
    return written ? required(l, written->type)
                   : resolve_type(l->rt, l->method->owner->assembly, token,
                                  method_context(l->rt, l->method));
}

type_t *type_operand(lowering_t *l) {
    return type_for(l, (token_t)l->instruction.operand);
}

bool token_is_type(lowering_t *l) {
    const il_operand_t *written = written_operand(l);
    table_t table = token_table((token_t)l->instruction.operand);
    return written ? written->type != NULL
                   : table == TABLE_TYPE_DEF || table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC;
}

type_t *named_type(lowering_t *l) {
#define LOADS(suffix, element) [CIL_LDIND_##suffix] = (element), [CIL_LDELEM_##suffix] = (element)
#define ALL(suffix, element) \
    LOADS(suffix, element), [CIL_STIND_##suffix] = (element), [CIL_STELEM_##suffix] = (element)
    static const uint8_t ELEMENTS[] = {
        ALL(I1, ELEMENT_I1),   ALL(I2, ELEMENT_I2),      ALL(I4, ELEMENT_I4),
        ALL(I8, ELEMENT_I8),   ALL(R4, ELEMENT_R4),      ALL(R8, ELEMENT_R8),
        ALL(I, ELEMENT_I),     ALL(REF, ELEMENT_OBJECT), LOADS(U1, ELEMENT_U1),
        LOADS(U2, ELEMENT_U2), LOADS(U4, ELEMENT_U4),
    };
#undef ALL
#undef LOADS
    return builtin_type(l->rt, ELEMENTS[l->instruction.opcode]);
}

field_t *field_operand(lowering_t *l) {
    const il_operand_t *written = written_operand(l);
    return written
               ? required(l, written->field)
               : resolve_field(l->rt, l->method->owner->assembly, (token_t)l->instruction.operand,
                               method_context(l->rt, l->method));
}

method_t *method_operand(lowering_t *l) {
    const il_operand_t *written = written_operand(l);
    return written
               ? required(l, written->method)
               : resolve_method(l->rt, l->method->owner->assembly, (token_t)l->instruction.operand,
                                method_context(l->rt, l->method));
}

int32_t add_frame_bytes(lowering_t *l, uint32_t size) {
    l->local_bytes += align_up(size, WORD_BYTES);
    if (l->local_bytes > MAX_FRAME_BYTES)
        invalid_il(l, "the locals are over the limit of 256MB");
    return -(int32_t)l->local_bytes;
}

void add_frame_value(lowering_t *l, type_t *type, int32_t offset, unsigned slot_flags) {
    /* `fixed` over a pointer type pins whatever that points into. */
    if (slot_flags && type->element == ELEMENT_POINTER)
        type = byref_type(l->rt, type->inner);
    pointer_map_t pointers = value_pointers(l->rt, type);
    for (uint32_t i = 0; i < pointers.count; i++) {
        pointer_slot_t slot = (offset + pointers.slots[i]) | (int32_t)slot_flags;
        g_array_append_val(l->frame_pointers, slot);
    }
}

static type_t *argument_type(runtime_t *rt, method_t *method, uint32_t index) {
    const signature_t *signature = method_signature(rt, method);
    if (signature->has_this && index == 0)
        return method_this_type(rt, method);
    return signature->parameters->items[index - signature->has_this];
}

static void lay_out_frame(lowering_t *l) {
    runtime_t *rt = l->rt;
    l->arguments = scope_allocate(rt, l->argument_count * sizeof(variable_t));
    int32_t offset = FRAME_ARGUMENTS;
    for (uint32_t i = 0; i < l->argument_count; i++) {
        l->arguments[i] = (variable_t){argument_type(rt, l->method, i), offset};
        add_frame_value(l, l->arguments[i].type, offset, 0);
        offset += (int32_t)(type_words(rt, l->arguments[i].type) * WORD_BYTES);
    }
    l->locals = scope_allocate(rt, l->source.locals.count * sizeof(variable_t));
    for (uint32_t i = 0; i < l->source.locals.count; i++) {
        local_t local = l->source.locals.items[i];
        l->locals[i] = (variable_t){local.type, add_frame_bytes(l, type_size(rt, local.type))};
        add_frame_value(l, local.type, l->locals[i].offset, local.pinned ? SLOT_PINNED : 0);
    }
}

static void prepare_clauses(lowering_t *l) {
    l->clauses = RUNTIME_NEW(l->rt, clause_t, l->source.clause_count);
    for (uint32_t i = 0; i < l->source.clause_count; i++) {
        il_clause_t il = l->source.clauses[i];
        l->clauses[i] = (clause_t){.il = il, .registers = (uint16_t)scratch(l, CLAUSE_REGISTERS)};
        l->stack_base += CLAUSE_REGISTERS;
        if (il.kind == CLAUSE_CATCH)
            l->clauses[i].catches = type_for(l, il.class_or_filter);
    }
}

static lowering_t begin(runtime_t *rt, method_t *method) {
    const signature_t *signature = method_signature(rt, method);
    method_shape(rt, method);
    return (lowering_t){.rt = rt,
                        .method = method,
                        .argument_count = signature_arity(signature),
                        .temporaries = scope_array(rt, sizeof(variable_t)),
                        .frame_pointers = scope_array(rt, sizeof(pointer_slot_t)),
                        .ops = scope_array(rt, sizeof(ir_op_t)),
                        .notes = scope_array(rt, sizeof(ir_note_t)),
                        .jumps = scope_array(rt, sizeof(uint32_t)),
                        .early_types = scope_array(rt, sizeof(type_t *)),
                        .stack = scope_array(rt, sizeof(value_t)),
                        .stack_base = FIRST_FREE_REGISTER,
                        .register_count = FIRST_FREE_REGISTER,
                        .is_reachable = true,
                        .il_offset = BEFORE_THE_IL};
}

static const variable_t *keep_variables(runtime_t *rt, const variable_t *items, uint32_t count) {
    return count ? memcpy(RUNTIME_NEW(rt, variable_t, count), items, count * sizeof *items) : NULL;
}

static body_t *finish(lowering_t *l) {
    runtime_t *rt = l->rt;
    body_t *body = RUNTIME_NEW(rt, body_t, 1);
    *body = (body_t){
        .ops = runtime_keep_array(rt, l->ops),
        .shape = method_shape(rt, l->method),
        .local_bytes = l->local_bytes,
        .host_frame_bytes =
            align_up(sizeof(frame_t) + l->register_count * sizeof(word_t), _Alignof(frame_t)),
        .method = l->method,
        .op_count = l->ops->len,
        .notes = runtime_keep_array(rt, l->notes),
        .frame_pointers = {l->frame_pointers->len, runtime_keep_array(rt, l->frame_pointers)},
        .clause_count = l->source.clause_count,
        .clauses = l->clauses,
        .early_types = type_list(rt, (type_t **)l->early_types->data, l->early_types->len),
        .is_watched = l->is_watched,
        .is_synchronized = method_is_synchronized(l->method),
        .is_own = l->is_own,
    };
    if (rt->options.on_step && l->arguments) {
        body->argument_count = l->argument_count;
        body->arguments = keep_variables(rt, l->arguments, l->argument_count);
        body->local_count = l->source.locals.count;
        body->locals = keep_variables(rt, l->locals, l->source.locals.count);
    }
    return body;
}

/* III.2: each of these prefixes goes with only a few instructions. */
static void check_prefixes(lowering_t *l) {
    cil_opcode_t opcode = l->instruction.opcode;
    bool is_call = opcode == CIL_CALL || opcode == CIL_CALLVIRT;
    if ((l->constraint && !is_call && opcode != CIL_LDFTN) ||
        (l->is_tail && !is_call && opcode != CIL_CALLI) ||
        (l->is_readonly && !is_call && opcode != CIL_LDELEMA))
        invalid_il(l, "the instruction does not take its prefix");
}

static void lower_instruction(lowering_t *l) {
    l->spent += TALLY_INSTRUCTION;
    switch (l->instruction.opcode) {
    case CIL_CONSTRAINED: l->constraint = type_operand(l); return;
    case CIL_READONLY: l->is_readonly = true; return;
    case CIL_TAIL: l->is_tail = !is_in_filter(l) && !method_is_synchronized(l->method); return;
    /* Any access may be unaligned, and only one thread runs at a time. */
    case CIL_UNALIGNED:
    case CIL_VOLATILE:
    case CIL_NO: return;
    default: check_prefixes(l);
    }
    if (l->instruction.opcode == CIL_NOP || l->instruction.opcode == CIL_BREAK)
        return;
    if (!lower_folds(l) && !lower_variables(l) && !lower_calls(l) && !lower_control(l) &&
        !lower_arithmetic(l) && !lower_elements(l) && !lower_objects(l))
        g_assert_not_reached();
    if (l->source.has_max_stack && l->stack->len > l->source.max_stack)
        invalid_il(l, "the evaluation stack is deeper than the method's .maxstack");
    l->constraint = NULL;
    l->is_readonly = l->is_tail = false;
    if (l->widens_floats && l->stack->len && peek(l, 0)->kind == STORAGE_R4)
        coerce(l, 0, STORAGE_R8);
}

/* II.10.5.3.1: without beforefieldinit, these calls run the static constructor first. */
static bool triggers_initializer(const method_t *method) {
    return !(method->owner->flags & TYPE_BEFORE_FIELD_INIT) && method->row &&
           (method_is_static(method) || method_is_constructor(method) ||
            method->owner->is_value_type);
}

static void lower_code(lowering_t *l) {
    lay_out_frame(l);
    prepare_clauses(l);
    emit_step(l, STEP_CALL);
    if (triggers_initializer(l->method))
        require_initialized(l, l->method->owner);
    find_labels(l);
    cpu_tally_t checked = 0;
    for (l->il_offset = 0; l->il_offset < l->source.code.size; l->il_offset = l->instruction.next) {
        cil_decode(l->source.code, l->il_offset, &l->instruction);
        l->boundary = NULL;
        enter_instruction(l);
        if (l->must_widen_floats || l->must_keep_dead_code)
            return;
        if (!l->is_reachable)
            continue;
        if ((l->spent - checked) >> TALLY_CYCLES_SHIFT > STRAIGHT_LINE_CYCLES) {
            emit(l, IR_CHECK_TALLY, 0, 0, 0, 0);
            checked = l->spent;
        }
        l->labels[l->il_offset].is_lowered = true;
        lower_statement_start(l);
        mark_boundary(l); /* after any step, so that a tool does not move a turn's end */
        lower_instruction(l);
    }
    if (l->is_reachable)
        invalid_il(l, "control runs off the end");
    resolve_jumps(l);
}

static bool is_open(runtime_t *rt, method_t *method) {
    const type_list_t *arguments = method_arguments(rt, method);
    for (uint32_t i = 0; i < arguments->count; i++)
        if (arguments->items[i]->is_open)
            return true;
    return method->owner->is_open;
}

body_t *lower_method(runtime_t *rt, method_t *method, bool is_watched) {
    enum { HOST_BYTES_AN_IL_BYTE = 128 };
    if (is_open(rt, method))
        raise_exception(rt, "System.InvalidOperationException",
                        "%s has generic parameters that are not bound.", method_name(rt, method));
    scope_t scope = scope_open(rt);
    il_source_t source = method_source(rt, method);
    need_host_room(rt, (size_t)source.code.size * HOST_BYTES_AN_IL_BYTE);
    uint8_t *stand_ins = scope_allocate(rt, source.code.size);
    lowering_t l = {0};
    do {
        bool widens_floats = l.widens_floats || l.must_widen_floats;
        bool keeps_dead_code = l.keeps_dead_code || l.must_keep_dead_code;
        if (l.must_keep_dead_code) /* a branch may now come between an object and its call */
            memset(stand_ins, STAND_IN_NONE, source.code.size);
        l = begin(rt, method);
        l.stand_ins = stand_ins;
        l.keeps_dead_code = keeps_dead_code;
        l.source = source;
        l.is_watched = is_watched;
        l.is_own = rt->options.on_step && is_own_method(rt, method);
        l.is_followed = l.is_own && passes_step_filter(rt, method);
        l.widens_floats = widens_floats;
        lower_code(&l);
    } while (l.must_widen_floats || l.must_keep_dead_code || l.must_repeat);
    body_t *body = finish(&l);
    scope_close(rt, scope);
    return body;
}

body_t *lower_entry(runtime_t *rt, method_t *method) {
    scope_t scope = scope_open(rt);
    lowering_t l = begin(rt, method);
    const signature_t *signature = method_signature(rt, method);
    for (uint32_t i = 0; i < l.argument_count; i++)
        push_type(&l, argument_type(rt, method, i));
    if (signature->is_vararg)
        push(&l, STORAGE_I4);
    emit_call(&l, signature, method, 0);
    emit(&l, IR_EXIT, 0, FIRST_FREE_REGISTER, 0, 0);
    body_t *body = finish(&l);
    body->is_entry = true;
    body->is_synchronized = false;
    scope_close(rt, scope);
    return body;
}
