/* compile/lower_elements.c: making arrays, and reaching their elements. */
#include "runtime/compile/binding.h"
#include "runtime/compile/lowering.h"

/* Checks the index against the length, which is a read, and puts the element's address in `to`. */
static void emit_element(lowering_t *l, uint32_t to, uint32_t array, uint32_t index,
                         uint32_t size) {
    emit(l, IR_ELEMENT, to, array, index, (int32_t)size)->extra = VECTOR_DATA;
}

void lower_element_address(lowering_t *l, uint32_t element_size) {
    uint32_t index = pop_word(l).at;
    uint32_t array = pop_word(l).at;
    emit_element(l, push(l, STORAGE_INTERIOR).at, array, index, element_size);
}

static bool is_reference(lowering_t *l, type_t *type) {
    return type_storage(l->rt, type) == STORAGE_REFERENCE;
}

/* Because of covariance, an array's type does not say what its elements may be. */
static void check_exact_elements(lowering_t *l, type_t *element, uint32_t array) {
    if (is_reference(l, element) && !l->is_readonly)
        emit(l, IR_CHECK_ARRAY, 0, array, 0, 0)->type = element;
}

static void store_element(lowering_t *l, type_t *element, uint32_t array, uint32_t address) {
    if (is_reference(l, element))
        emit(l, IR_CHECK_STORE, 0, array, peek(l, 0)->at, 0);
    pop_into(l, element, (address_t){address, 0});
}

static void lower_load(lowering_t *l, type_t *element) {
    lower_element_address(l, type_size(l->rt, element));
    push_from(l, element, pop_address(l));
}

static void lower_store(lowering_t *l, type_t *element) {
    coerce_to_type(l, 0, element);
    coerce(l, 1, STORAGE_I4);
    coerce(l, 2, STORAGE_I4);
    uint32_t array = peek(l, 2)->at;
    uint32_t index = peek(l, 1)->at;
    emit_element(l, index, array, index, type_size(l->rt, element));
    store_element(l, element, array, index);
    drop(l, 2);
}

static void lower_new_vector(lowering_t *l) {
    type_t *type = vector_type(l->rt, type_operand(l));
    if (type->inner->element == ELEMENT_VOID)
        invalid_il(l, "there is no array of void");
    type_object(l->rt, type);
    uint32_t length = pop_word(l).at;
    emit_collecting(l, IR_NEW_VECTOR, length, length, 0)->type = type;
    push_type(l, type);
}

/* The array is in a register, with its indices after it. The address replaces the first index. */
static void emit_array_address(lowering_t *l, type_t *type, uint32_t array) {
    uint32_t flat = array + 1;
    uint32_t size = type_size(l->rt, type->inner);
    if (type->element == ELEMENT_VECTOR) {
        emit_element(l, flat, array, flat, size);
        return;
    }
    uint32_t loaded = scratch(l, 1);
    for (uint32_t i = 0; i < type->rank; i++) {
        uint32_t index = flat + i;
        int32_t length = (int32_t)(ARRAY_DIMENSIONS + i * WORD_BYTES);
        emit_load(l, STORAGE_I4, loaded,
                  (address_t){array, length + (int32_t)type->rank * WORD_BYTES});
        emit(l, IR_SUB_I4, index, index, loaded, 0);
        emit_load(l, STORAGE_I4, loaded, (address_t){array, length});
        emit(l, IR_CHECK_INDEX, 0, index, loaded, 0);
        if (i) {
            emit(l, IR_MUL_I4, flat, flat, loaded, 0);
            emit(l, IR_ADD_I4, flat, flat, index, 0);
        }
    }
    emit(l, IR_MUL_I4_IMM, flat, flat, 0, (int32_t)size);
    emit(l, IR_ADD_I4, flat, flat, array, 0);
    emit(l, IR_ADD_I4_IMM, flat, flat, 0, (int32_t)type->data_offset);
}

bool lower_array_method(lowering_t *l, method_t *method) {
    type_t *type = method->owner;
    bool stores = !strcmp(method->name, "Set");
    if (method_is_constructor(method))
        invalid_il(l, "an array's constructor needs newobj");
    type_object(l->rt, type);
    uint32_t array = peek(l, type->rank + stores)->at;
    emit_array_address(l, type, array);
    if (stores)
        store_element(l, type->inner, array, array + 1);
    drop(l, type->rank + 1);
    if (!strcmp(method->name, "Get")) {
        push_from(l, type->inner, (address_t){array + 1, 0});
    } else if (!stores) {
        check_exact_elements(l, type->inner, array);
        push_address(l, (address_t){array + 1, 0});
    }
    return true;
}

bool lower_elements(lowering_t *l) {
    switch (l->instruction.opcode) {
    case CIL_NEWARR: lower_new_vector(l); break;
    case CIL_LDLEN:
        push_from(l, builtin_type(l->rt, ELEMENT_I4), (address_t){pop_word(l).at, ARRAY_LENGTH});
        break;
    case CIL_LDELEMA:
        check_exact_elements(l, type_operand(l), peek(l, 1)->at);
        lower_element_address(l, type_size(l->rt, type_operand(l)));
        break;
    case CIL_LDELEM_I1 ... CIL_LDELEM_REF: lower_load(l, named_type(l)); break;
    case CIL_STELEM_I ... CIL_STELEM_REF: lower_store(l, named_type(l)); break;
    case CIL_LDELEM: lower_load(l, type_operand(l)); break;
    case CIL_STELEM: lower_store(l, type_operand(l)); break;
    default: return false;
    }
    return true;
}
