#include "runtime/code/code.h"
#include "runtime/types/loader.h"

typedef struct code {
    GPtrArray *bodies;    /* in address order */
    GHashTable *literals; /* by the address of their characters */
    vaddr_t next;
} code_t;

void code_create(runtime_t *rt) {
    rt->code = RUNTIME_NEW(rt, code_t, 1);
    *rt->code = (code_t){g_ptr_array_new(), g_hash_table_new(NULL, NULL), CODE_BASE};
    rt->bodies_at = g_new0(const body_t *, (LOADER_BASE - STUB_BASE) >> GRANULE_SHIFT);
    process_reserve(rt->process, STUB_BASE, CODE_BASE - STUB_BASE, "method stubs");
    process_reserve(rt->process, CODE_BASE, LOADER_BASE - CODE_BASE, "compiled code");
}

void code_destroy(runtime_t *rt) {
    g_ptr_array_unref(rt->code->bodies);
    g_hash_table_unref(rt->code->literals);
    g_free((void *)rt->bodies_at);
}

void give_addresses(runtime_t *rt, body_t *body) {
    code_t *code = rt->code;
    if (body->op_count >= LOADER_BASE - code->next)
        runtime_stop(rt, RUNTIME_FAILED, "compiled code is over the limit of %d operations",
                     LOADER_BASE - CODE_BASE);
    body->address = code->next;
    g_ptr_array_add(code->bodies, body);
    /* Return addresses cross the bus, so the steps that a tool adds must not shift them. */
    uint32_t taken = 0;
    for (uint32_t i = 0; i < body->op_count; i++) {
        ir_op_t *op = (ir_op_t *)&body->ops[i];
        ((ir_note_t *)body->notes)[i].code_offset = taken;
        taken += op->opcode != IR_STEP;
        if (op->opcode == IR_CALL || op->opcode == IR_CALL_INDIRECT)
            op->immediate = (int32_t)(body->address + taken);
    }
    code->next += align_up(taken, GRANULE_BYTES);
}

int32_t signature_shape(runtime_t *rt, const signature_t *signature) {
    uint64_t words = signature->has_this + signature->is_vararg;
    for (uint32_t i = 0; i < signature->parameters->count; i++)
        words += type_words(rt, signature->parameters->items[i]);
    uint32_t result = type_words(rt, signature->result);
    if (words > INT16_MAX || result > INT16_MAX)
        raise_exception(rt, "System.InvalidProgramException",
                        "A call's arguments or result are over the limit of 128KB.");
    return call_shape((uint32_t)words, result);
}

int32_t method_shape(runtime_t *rt, method_t *method) {
    return signature_shape(rt, method_signature(rt, method));
}

method_t *method_at_entry(runtime_t *rt, vaddr_t address) {
    const body_t *body = body_at_entry(rt, address);
    method_t *method = body ? body->method : method_at_stub(rt, address);
    if (!method)
        runtime_corrupted(rt, "0x%08x is used as a code address, but no method starts there",
                          address);
    return method;
}

static int compare_with_body(const void *key, const void *element) {
    vaddr_t address = *(const vaddr_t *)key;
    const body_t *body = *(const body_t *const *)element;
    uint32_t last = body->notes[body->op_count - 1].code_offset;
    return address < body->address ? -1 : address - body->address > last;
}

const body_t *body_containing(const runtime_t *rt, vaddr_t address) {
    const GPtrArray *bodies = rt->code->bodies;
    if (!bodies->len)
        return NULL;
    void **found = bsearch(&address, bodies->pdata, bodies->len, sizeof(void *), compare_with_body);
    return found ? *found : NULL;
}

literal_t *find_literal(runtime_t *rt, assembly_t *assembly, token_t token) {
    blob_t text = metadata_user_string(&assembly->image.metadata, token);
    if (text.overrun || token_table(token) != TABLE_USER_STRING)
        raise_bad_image(rt, assembly, "a string token that is out of range");
    vaddr_t characters = image_address(assembly, text);
    literal_t *literal = g_hash_table_lookup(rt->code->literals, GUINT_TO_POINTER(characters));
    if (!literal) {
        literal = RUNTIME_NEW(rt, literal_t, 1);
        *literal = (literal_t){.characters = characters, .length = text.size / sizeof(gunichar2)};
        g_hash_table_insert(rt->code->literals, GUINT_TO_POINTER(characters), literal);
    }
    return literal;
}
