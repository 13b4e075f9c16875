#include "runtime/reflection/emit.h"

#include "runtime/base/host_room.h"
#include "runtime/reflection/objects.h"

typedef struct emitted {
    GHashTable *methods, *strings; /* by GBytes of their contents */
    guint delegate_types;
} emitted_t;

static GHashTable *new_table_by_bytes(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

void emitted_create(runtime_t *rt) {
    rt->emitted = RUNTIME_NEW(rt, emitted_t, 1);
    *rt->emitted = (emitted_t){new_table_by_bytes(), new_table_by_bytes(), 0};
}

void emitted_destroy(runtime_t *rt) {
    g_hash_table_unref(rt->emitted->methods);
    g_hash_table_unref(rt->emitted->strings);
}

static GBytes *scope_key(runtime_t *rt, const void *data, size_t size) {
    return scope_own(rt, g_bytes_new(data, size), (GDestroyNotify)g_bytes_unref);
}

static const signature_t *make_signature(runtime_t *rt, bool has_this, type_t *result,
                                         const type_list_t *parameters) {
    memo_answer_t *known =
        runtime_memo(rt, runtime_memo(rt, result, parameters), GUINT_TO_POINTER(has_this));
    if (!known->pointer) {
        signature_t *signature = known->pointer = RUNTIME_NEW(rt, signature_t, 1);
        *signature = (signature_t){.has_this = has_this,
                                   .result = result,
                                   .parameters = parameters,
                                   .extras = type_list(rt, NULL, 0)};
    }
    return known->pointer;
}

const signature_t *reflected_signature(runtime_t *rt, bool has_this, vaddr_t result,
                                       vaddr_t parameters) {
    return make_signature(rt, has_this,
                          result ? reflected_type(rt, result) : builtin_type(rt, ELEMENT_VOID),
                          parameters ? reflected_types(rt, parameters) : type_list(rt, NULL, 0));
}

static method_t supplied_method(runtime_t *rt, type_t *owner, const char *name, uint16_t flags,
                                const signature_t *signature) {
    return (method_t){.owner = owner,
                      .name = name,
                      .flags = flags,
                      .arguments = type_list(rt, NULL, 0),
                      .signature = signature,
                      .pattern = signature};
}

vaddr_t emitted_string(runtime_t *rt, vaddr_t string) {
    uint32_t length = 0;
    const gunichar2 *units = string_to_utf16(rt, string, &length);
    GBytes *key = scope_key(rt, units, length * sizeof *units);
    vaddr_t slot = GPOINTER_TO_UINT(g_hash_table_lookup(rt->emitted->strings, key));
    if (!slot) {
        slot = gc_new_static(rt);
        store_reference(rt, slot, intern_string(rt, string));
        g_hash_table_insert(rt->emitted->strings, g_bytes_ref(key), GUINT_TO_POINTER(slot));
    }
    return slot;
}

void *draft_append(GArray *array) {
    g_array_set_size(array, array->len + 1);
    return array->data + (size_t)(array->len - 1) * g_array_get_element_size(array);
}

void draft_add_operand(draft_t *draft, il_operand_t operand) {
    il_operand_t *added = draft_append(draft->operands);
    added->type = operand.type;
    added->field = operand.field;
    added->method = operand.method;
    added->signature = operand.signature;
    added->string_slot = operand.string_slot;
}

GBytes *draft_key(runtime_t *rt, const method_t *declaration, const draft_t *draft) {
    GArray *key = scope_array(rt, 1);
    const void *identity[] = {declaration->owner, declaration->signature};
    g_array_append_vals(key, (const void *)identity, sizeof identity);
    g_array_append_vals(key, declaration->name, (guint)strlen(declaration->name) + 1);
    GArray *parts[] = {draft->code, draft->operands, draft->locals, draft->clauses};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_array_append_vals(key, &parts[i]->len, sizeof parts[i]->len);
        g_array_append_vals(key, parts[i]->data,
                            parts[i]->len * g_array_get_element_size(parts[i]));
    }
    return scope_key(rt, key->data, key->len);
}

static const il_source_t *keep_draft(runtime_t *rt, const draft_t *draft) {
    il_source_t *source = RUNTIME_NEW(rt, il_source_t, 1);
    *source = (il_source_t){.code = {runtime_keep_array(rt, draft->code), draft->code->len, false},
                            .locals = {draft->locals->len, runtime_keep_array(rt, draft->locals)},
                            .clause_count = draft->clauses->len,
                            .clauses = runtime_keep_array(rt, draft->clauses),
                            .operands = runtime_keep_array(rt, draft->operands),
                            .operand_count = draft->operands->len};
    return source;
}

static type_t *new_delegate_type(runtime_t *rt, const signature_t *invoke, guint number) {
    type_t *type = RUNTIME_NEW(rt, type_t, 1);
    method_list_t *methods = RUNTIME_NEW(rt, method_list_t, 1);
    *type =
        (type_t){.element = ELEMENT_CLASS,
                 .assembly = rt->loader->core,
                 .flags = TYPE_PUBLIC | TYPE_SEALED,
                 .space = "",
                 .name = runtime_keep(
                     rt, g_strdup_printf("Delegate%u$%u", invoke->parameters->count + 1, number)),
                 .definition = type,
                 .arguments = type_list(rt, NULL, 0),
                 .has_base = true,
                 .base = known_type(rt, "System.MulticastDelegate"),
                 .fields = RUNTIME_NEW(rt, field_list_t, 1),
                 .methods = methods};
    type_t *takes[] = {builtin_type(rt, ELEMENT_OBJECT), builtin_type(rt, ELEMENT_I)};
    *methods = (method_list_t){2, RUNTIME_NEW(rt, method_t, 2)};
    methods->items[0] = supplied_method(
        rt, type, ".ctor", MEMBER_PUBLIC,
        make_signature(rt, true, builtin_type(rt, ELEMENT_VOID), type_list(rt, takes, 2)));
    methods->items[1] = supplied_method(rt, type, "Invoke",
                                        MEMBER_PUBLIC | METHOD_VIRTUAL | METHOD_NEW_SLOT, invoke);
    methods->items[0].impl_flags = methods->items[1].impl_flags = METHOD_BY_RUNTIME;
    return type;
}

draft_t new_draft(runtime_t *rt) {
    return (draft_t){scope_array(rt, 1), scope_array(rt, sizeof(il_operand_t)),
                     scope_array(rt, sizeof(local_t)), scope_array(rt, sizeof(il_clause_t))};
}

method_t dynamic_declaration(runtime_t *rt, assembly_t *assembly, const char *name,
                             const signature_t *signature) {
    static const il_source_t NO_IL = {0};
    method_t method = supplied_method(rt, defined_type(rt, assembly, 1), name,
                                      MEMBER_PUBLIC | MEMBER_STATIC, signature);
    method.source = &NO_IL;
    return method;
}

method_t *declare_dynamic(runtime_t *rt, method_t declaration) {
    need_host_room(rt, sizeof(method_t));
    method_t *method = RUNTIME_NEW(rt, method_t, 1);
    *method = declaration;
    method->name = runtime_keep(rt, g_strdup(method->name));
    return method;
}

method_t *find_dynamic(runtime_t *rt, GBytes *key) {
    return g_hash_table_lookup(rt->emitted->methods, key);
}

void define_dynamic(runtime_t *rt, method_t *method, const draft_t *draft, GBytes *key) {
    method->source = keep_draft(rt, draft);
    g_hash_table_insert(rt->emitted->methods, g_bytes_ref(key), method);
}

type_t *emitted_delegate_type(runtime_t *rt, const type_list_t *types) {
    if (!types->count)
        raise_default(rt, "System.ArgumentException");
    const signature_t *invoke = make_signature(rt, true, types->items[types->count - 1],
                                               type_list(rt, types->items, types->count - 1));
    memo_answer_t *known = runtime_memo(rt, invoke, NULL);
    if (!known->pointer)
        known->pointer = new_delegate_type(rt, invoke, ++rt->emitted->delegate_types);
    return known->pointer;
}
