/* mono/dynamic.c: DynamicMethod, and the delegate types that `dynamic` needs. */
#include "runtime/library/mono/reflection.h"
#include "runtime/natives/common.h"
#include "runtime/reflection/emit.h"

#define DYNAMIC "System.Reflection.Emit.DynamicMethod"
#define GENERATOR "System.Reflection.Emit.ILGenerator:"
#define REGION "System.Reflection.Emit.ILExceptionInfo:"
#define HANDLER "System.Reflection.Emit.ILExceptionBlock:"
#define HELPER "System.Reflection.Emit.SignatureHelper"

/* Its name is the open scope's. */
static method_t read_declaration(runtime_t *rt, vaddr_t dynamic) {
    assembly_t *assembly = provider_of(rt, get_field(rt, dynamic, DYNAMIC ":module")).assembly;
    const signature_t *signature =
        reflected_signature(rt, false, get_field(rt, dynamic, DYNAMIC ":returnType"),
                            get_field(rt, dynamic, DYNAMIC ":parameters"));
    vaddr_t name = non_null(rt, get_field(rt, dynamic, DYNAMIC ":name"), "name");
    return dynamic_declaration(rt, assembly, string_to_utf8(rt, name), signature);
}

static method_t *declare(runtime_t *rt, vaddr_t dynamic) {
    if (get_field(rt, dynamic, DYNAMIC ":mhandle"))
        return reflected_method(rt, dynamic);
    method_t *method = declare_dynamic(rt, read_declaration(rt, dynamic));
    set_field(rt, dynamic, DYNAMIC ":mhandle", method_stub(rt, method));
    return method;
}

static il_operand_t read_operand(runtime_t *rt, vaddr_t object) {
    enum { HAS_THIS = 0x20 };
    if (is_a(rt, object, "System.String"))
        return (il_operand_t){.string_slot = emitted_string(rt, object)};
    if (is_a(rt, object, "System.Type"))
        return (il_operand_t){.type = reflected_type(rt, object)};
    if (is_a(rt, object, "System.Reflection.RuntimeFieldInfo"))
        return (il_operand_t){.field = reflected_field(rt, object)};
    if (is_a(rt, object, DYNAMIC))
        return (il_operand_t){.method = declare(rt, object)};
    if (is_a(rt, object, "System.Reflection.MethodBase"))
        return (il_operand_t){.method = reflected_method(rt, object)};
    if (is_a(rt, object, HELPER))
        return (il_operand_t){.signature = reflected_signature(
                                  rt, get_field(rt, object, HELPER ":callConv") & HAS_THIS,
                                  get_field(rt, object, HELPER ":returnType"),
                                  get_field(rt, object, HELPER ":arguments"))};
    return (il_operand_t){0};
}

static uint32_t length_or_zero(runtime_t *rt, vaddr_t array) {
    return array ? object_shape(rt, array).length : 0;
}

/* A token is a place in `refs`, from 1. */
static void read_operands(runtime_t *rt, const vaddr_t *dynamic, draft_t *draft) {
    uint32_t count = MIN(get_field(rt, *dynamic, DYNAMIC ":nrefs"),
                         length_or_zero(rt, get_field(rt, *dynamic, DYNAMIC ":refs")));
    for (uint32_t i = 0; i < count; i++) {
        vaddr_t refs = get_field(rt, *dynamic, DYNAMIC ":refs");
        draft_add_operand(draft, read_operand(rt, load_word(rt, vector_word(refs, i))));
    }
}

static void read_locals(runtime_t *rt, vaddr_t builders, draft_t *draft) {
    for (uint32_t i = 0, count = length_or_zero(rt, builders); i < count; i++) {
        vaddr_t builder = load_word(rt, vector_word(builders, i));
        local_t *local = draft_append(draft->locals);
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
        il_clause_t *clause = draft_append(draft->clauses);
        clause->kind = get_field(rt, handler, HANDLER "type");
        clause->try_start = start;
        clause->try_end = clause->kind == CLAUSE_FINALLY ? end : try_end;
        clause->handler_start = get_field(rt, handler, HANDLER "start");
        clause->handler_end = end = clause->handler_start + get_field(rt, handler, HANDLER "len");
        if (clause->kind == CLAUSE_FILTER) {
            clause->class_or_filter = get_field(rt, handler, HANDLER "filter_offset");
        } else if (clause->kind == CLAUSE_CATCH) {
            vaddr_t caught = get_field(rt, handler, HANDLER "extype");
            draft_add_operand(draft, (il_operand_t){.type = reflected_type(rt, caught)});
            clause->class_or_filter = draft->operands->len;
        }
    }
}

static draft_t read_draft(runtime_t *rt, const vaddr_t *dynamic) {
    draft_t draft = new_draft(rt);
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

NATIVE(create_method) {
    draft_t draft = read_draft(rt, &args[0]);
    method_t declaration = read_declaration(rt, args[0]);
    GBytes *key = draft_key(rt, &declaration, &draft);
    method_t *created = find_dynamic(rt, key);
    if (created && !get_field(rt, args[0], DYNAMIC ":mhandle")) {
        set_field(rt, args[0], DYNAMIC ":mhandle", method_stub(rt, created));
        return 0;
    }
    define_dynamic(rt, declare(rt, args[0]), &draft, key);
    return 0;
}

/* In place of a ModuleBuilder, a method that names no module gets the core library's. */
NATIVE(make_anonymous_host) {
    field_t *host = known_field(rt, DYNAMIC "/AnonHostModuleHolder:anon_host_module");
    vaddr_t slot = static_address(rt, host);
    store_reference(rt, slot, reflect_module(rt, rt->loader->core));
    return 0;
}

NATIVE(refuse_builder) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "Tenpin has no AssemblyBuilder or TypeBuilder; it does have DynamicMethod.");
}

const native_t DYNAMIC_METHOD_NATIVES[] = {
    {"System.Linq.Expressions.Compiler.DelegateHelpers:MakeNewCustomDelegate(System.Type[])",
     native_make_delegate_type},
    {"System.Reflection.Emit.AssemblyBuilder:basic_init(System.Reflection.Emit.AssemblyBuilder)",
     refuse_builder},
    {DYNAMIC "/AnonHostModuleHolder:.cctor()", make_anonymous_host},
    {DYNAMIC ":create_dynamic_method(" DYNAMIC ")", create_method},
    {0},
};
