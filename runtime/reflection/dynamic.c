/* reflection/dynamic.c: DynamicMethod, and the delegate types that `dynamic` needs.
 *
 * Compiled code is never freed, so methods and types that are alike are made only once: a program
 * may compile the same expression as often as it likes. */
#include "runtime/base/host_room.h"
#include "runtime/reflection/reflection.h"

#define DYNAMIC "System.Reflection.Emit.DynamicMethod"
#define GENERATOR "System.Reflection.Emit.ILGenerator:"
#define REGION "System.Reflection.Emit.ILExceptionInfo:"
#define HANDLER "System.Reflection.Emit.ILExceptionBlock:"
#define HELPER "System.Reflection.Emit.SignatureHelper"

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

/* From a Type and a Type[], either of which may be null. */
static const signature_t *read_signature(runtime_t *rt, bool has_this, vaddr_t result,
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

/* It belongs to the global type of its module. Its name is the open scope's. */
static method_t read_declaration(runtime_t *rt, vaddr_t dynamic) {
    static const il_source_t NO_IL = {0};
    assembly_t *assembly = provider_of(rt, get_field(rt, dynamic, DYNAMIC ":module")).assembly;
    method_t method = supplied_method(
        rt, defined_type(rt, assembly, 1),
        string_to_utf8(rt, non_null(rt, get_field(rt, dynamic, DYNAMIC ":name"), "name")),
        MEMBER_PUBLIC | MEMBER_STATIC,
        read_signature(rt, false, get_field(rt, dynamic, DYNAMIC ":returnType"),
                       get_field(rt, dynamic, DYNAMIC ":parameters")));
    method.source = &NO_IL;
    return method;
}

/* Its IL may come later: methods can call one another. */
static method_t *declare(runtime_t *rt, vaddr_t dynamic) {
    if (get_field(rt, dynamic, DYNAMIC ":mhandle"))
        return reflected_method(rt, dynamic);
    need_host_room(rt, sizeof(method_t));
    method_t *method = RUNTIME_NEW(rt, method_t, 1);
    *method = read_declaration(rt, dynamic);
    method->name = runtime_keep(rt, g_strdup(method->name));
    set_field(rt, dynamic, DYNAMIC ":mhandle", method_stub(rt, method));
    return method;
}

/* The static that holds the interned string. May collect. */
static vaddr_t string_slot(runtime_t *rt, vaddr_t string) {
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

static il_operand_t read_operand(runtime_t *rt, vaddr_t object) {
    enum { HAS_THIS = 0x20 };
    if (is_a(rt, object, "System.String"))
        return (il_operand_t){.string_slot = string_slot(rt, object)};
    if (is_a(rt, object, "System.Type"))
        return (il_operand_t){.type = reflected_type(rt, object)};
    if (is_a(rt, object, "System.Reflection.RuntimeFieldInfo"))
        return (il_operand_t){.field = reflected_field(rt, object)};
    if (is_a(rt, object, DYNAMIC))
        return (il_operand_t){.method = declare(rt, object)};
    if (is_a(rt, object, "System.Reflection.MethodBase"))
        return (il_operand_t){.method = reflected_method(rt, object)};
    if (is_a(rt, object, HELPER))
        return (il_operand_t){
            .signature = read_signature(rt, get_field(rt, object, HELPER ":callConv") & HAS_THIS,
                                        get_field(rt, object, HELPER ":returnType"),
                                        get_field(rt, object, HELPER ":arguments"))};
    return (il_operand_t){0};
}

/* A method's IL, in memory that the open scope owns. */
typedef struct {
    GArray *code, *operands, *locals, *clauses;
} draft_t;

/* The array is zeroed, padding and all, so that drafts compare as bytes. */
static void *append(GArray *array) {
    g_array_set_size(array, array->len + 1);
    return array->data + (size_t)(array->len - 1) * g_array_get_element_size(array);
}

static uint32_t length_or_zero(runtime_t *rt, vaddr_t array) {
    return array ? object_shape(rt, array).length : 0;
}

static void add_operand(draft_t *draft, il_operand_t operand) {
    il_operand_t *added = append(draft->operands);
    added->type = operand.type;
    added->field = operand.field;
    added->method = operand.method;
    added->signature = operand.signature;
    added->string_slot = operand.string_slot;
}

/* A token is a place in `refs`, from 1. */
static void read_operands(runtime_t *rt, const vaddr_t *dynamic, draft_t *draft) {
    uint32_t count = MIN(get_field(rt, *dynamic, DYNAMIC ":nrefs"),
                         length_or_zero(rt, get_field(rt, *dynamic, DYNAMIC ":refs")));
    for (uint32_t i = 0; i < count; i++) {
        vaddr_t refs = get_field(rt, *dynamic, DYNAMIC ":refs");
        add_operand(draft, read_operand(rt, load_word(rt, vector_word(refs, i))));
    }
}

static void read_locals(runtime_t *rt, vaddr_t builders, draft_t *draft) {
    for (uint32_t i = 0, count = length_or_zero(rt, builders); i < count; i++) {
        vaddr_t builder = load_word(rt, vector_word(builders, i));
        local_t *local = append(draft->locals);
        local->type =
            reflected_type(rt, get_field(rt, builder, "System.Reflection.LocalVariableInfo:type"));
        local->pinned = get_field(rt, builder, "System.Reflection.LocalVariableInfo:is_pinned");
    }
}

/* A finally block protects the handlers before it too. */
static void read_region(runtime_t *rt, vaddr_t region, draft_t *draft) {
    vaddr_t handlers = get_field(rt, region, REGION "handlers");
    uint32_t start = get_field(rt, region, REGION "start");
    uint32_t try_end = start + get_field(rt, region, REGION "len");
    for (uint32_t i = 0, count = length_or_zero(rt, handlers), end = try_end; i < count; i++) {
        vaddr_t handler = element_at(object_type(rt, handlers), handlers, i);
        il_clause_t *clause = append(draft->clauses);
        clause->kind = get_field(rt, handler, HANDLER "type");
        clause->try_start = start;
        clause->try_end = clause->kind == CLAUSE_FINALLY ? end : try_end;
        clause->handler_start = get_field(rt, handler, HANDLER "start");
        clause->handler_end = end = clause->handler_start + get_field(rt, handler, HANDLER "len");
        if (clause->kind == CLAUSE_FILTER) {
            clause->class_or_filter = get_field(rt, handler, HANDLER "filter_offset");
        } else if (clause->kind == CLAUSE_CATCH) {
            vaddr_t caught = get_field(rt, handler, HANDLER "extype");
            add_operand(draft, (il_operand_t){.type = reflected_type(rt, caught)});
            clause->class_or_filter = draft->operands->len;
        }
    }
}

static draft_t read_draft(runtime_t *rt, const vaddr_t *dynamic) {
    draft_t draft = {scope_array(rt, 1), scope_array(rt, sizeof(il_operand_t)),
                     scope_array(rt, sizeof(local_t)), scope_array(rt, sizeof(il_clause_t))};
    read_operands(rt, dynamic, &draft);
    vaddr_t generator = get_field(rt, *dynamic, DYNAMIC ":ilgen");
    vaddr_t code = get_field(rt, generator, GENERATOR "code");
    g_array_set_size(draft.code,
                     MIN(get_field(rt, generator, GENERATOR "code_len"), length_or_zero(rt, code)));
    memory_read(rt, code + VECTOR_DATA, draft.code->data, draft.code->len);
    read_locals(rt, get_field(rt, generator, GENERATOR "locals"), &draft);
    /* A region that begins later lies within the others or after them, and must come first. */
    vaddr_t regions = get_field(rt, generator, GENERATOR "ex_handlers");
    for (uint32_t i = length_or_zero(rt, regions); i-- > 0;)
        read_region(rt, element_at(object_type(rt, regions), regions, i), &draft);
    return draft;
}

static GBytes *draft_key(runtime_t *rt, const method_t *declaration, const draft_t *draft) {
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

NATIVE(create_method) {
    draft_t draft = read_draft(rt, &args[0]);
    method_t declaration = read_declaration(rt, args[0]);
    GBytes *key = draft_key(rt, &declaration, &draft);
    method_t *created = g_hash_table_lookup(rt->emitted->methods, key);
    if (created && !get_field(rt, args[0], DYNAMIC ":mhandle")) {
        set_field(rt, args[0], DYNAMIC ":mhandle", method_stub(rt, created));
        return 0;
    }
    created = declare(rt, args[0]);
    created->source = keep_draft(rt, &draft);
    g_hash_table_insert(rt->emitted->methods, g_bytes_ref(key), created);
    return 0;
}

/* In place of a ModuleBuilder, a method that names no module gets the core library's. */
NATIVE(make_anonymous_host) {
    field_t *host = known_field(rt, DYNAMIC "/AnonHostModuleHolder:anon_host_module");
    vaddr_t slot = static_address(rt, host);
    store_reference(rt, slot, reflect_module(rt, rt->loader->core));
    return 0;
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

/* For a signature that no Func or Action has. The result's type comes last. */
NATIVE(make_delegate_type) {
    const type_list_t *types = reflected_types(rt, args[0]);
    if (!types->count)
        raise_default(rt, "System.ArgumentException");
    const signature_t *invoke = make_signature(rt, true, types->items[types->count - 1],
                                               type_list(rt, types->items, types->count - 1));
    memo_answer_t *known = runtime_memo(rt, invoke, NULL);
    if (!known->pointer)
        known->pointer = new_delegate_type(rt, invoke, ++rt->emitted->delegate_types);
    return reflect_type(rt, known->pointer);
}

NATIVE(refuse_builder) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "Tenpin has no AssemblyBuilder or TypeBuilder; it does have DynamicMethod.");
}

const native_t DYNAMIC_METHOD_NATIVES[] = {
    {"System.Linq.Expressions.Compiler.DelegateHelpers:MakeNewCustomDelegate(System.Type[])",
     make_delegate_type},
    {"System.Reflection.Emit.AssemblyBuilder:basic_init(System.Reflection.Emit.AssemblyBuilder)",
     refuse_builder},
    {DYNAMIC "/AnonHostModuleHolder:.cctor()", make_anonymous_host},
    {DYNAMIC ":create_dynamic_method(" DYNAMIC ")", create_method},
    {0},
};
