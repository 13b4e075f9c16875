/* dotnet/dynamic.c: DynamicMethod, and the delegate types that `dynamic` needs.
 *
 * The library is told that there is no dynamic code, so it interprets wherever it can. A program's
 * own DynamicMethod, and the few that the library cannot do without, still work. */
#include "runtime/compile/cil.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"
#include "runtime/reflection/emit.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/tokens.h"

#define DYNAMIC "System.Reflection.Emit.DynamicMethod:"
#define RESOLVER "System.Reflection.Emit.DynamicResolver"

/* The resolver is a root. It answers through addresses, which lead into `answers`. */
typedef struct {
    runtime_t *rt;
    const vaddr_t *resolver;
    vaddr_t answers;
    draft_t draft;
} reader_t;

enum { ANSWER_WORDS = 6 };

static word_t ask(const reader_t *reader, const char *name, word_t first) {
    runtime_t *rt = reader->rt;
    vaddr_t at = reader->answers;
    word_t arguments[] = {*reader->resolver, first, at, at + WORD_BYTES, at + 2 * WORD_BYTES};
    return (word_t)invoke(rt, find_method(rt, known_type(rt, RESOLVER), name, -1), arguments);
}

static word_t answer(const reader_t *reader, uint32_t index) {
    return load_word(reader->rt, reader->answers + index * WORD_BYTES);
}

static GArray *copy_bytes(runtime_t *rt, vaddr_t array, GArray *bytes) {
    g_array_set_size(bytes, object_shape(rt, array).length);
    memory_read(rt, array + VECTOR_DATA, bytes->data, bytes->len);
    return bytes;
}

/* A signature that has no module holds type handles in place of tokens. */
static type_t *read_type(runtime_t *rt, blob_t *blob) {
    enum { ELEMENT_HANDLE = 0x21 };
    loader_enter(rt, NULL);
    uint8_t element = blob_u8(blob);
    type_t *type = NULL;
    switch (element) {
    case ELEMENT_HANDLE: type = type_at_handle(rt, blob_u32(blob)); break;
    case ELEMENT_BYREF: type = byref_type(rt, read_type(rt, blob)); break;
    case ELEMENT_POINTER: type = pointer_type(rt, read_type(rt, blob)); break;
    case ELEMENT_VECTOR: type = vector_type(rt, read_type(rt, blob)); break;
    case ELEMENT_ARRAY: {
        type = read_type(rt, blob);
        type = array_type(rt, type, blob_compressed(blob));
        for (int list = 0; list < 2; list++) /* its sizes, and its lower bounds */
            for (uint32_t count = blob_compressed(blob); count && !blob->overrun; count--)
                blob_compressed(blob);
        break;
    }
    case ELEMENT_GENERIC_INSTANCE: {
        type = read_type(rt, blob);
        GArray *arguments = scope_array(rt, sizeof(type_t *));
        for (uint32_t count = blob_compressed(blob); count; count--)
            g_array_append_vals(arguments, &(type_t *){read_type(rt, blob)}, 1);
        type =
            instantiate_type(rt, type, type_list(rt, (type_t **)arguments->data, arguments->len));
        break;
    }
    default: type = builtin_type(rt, element);
    }
    if (!type)
        raise_default(rt, "System.InvalidProgramException");
    loader_leave(rt);
    return type;
}

static void read_locals(reader_t *reader) {
    runtime_t *rt = reader->rt;
    const GArray *bytes = copy_bytes(rt, ask(reader, "GetLocalsSignature", 0), scope_array(rt, 1));
    blob_t blob = blob_from((blob_t){(const uint8_t *)bytes->data, bytes->len, false}, 1);
    for (uint32_t count = blob_compressed(&blob); count; count--) {
        local_t *local = draft_append(reader->draft.locals);
        local->pinned = blob_peek(&blob) == ELEMENT_PINNED && blob_u8(&blob);
        local->type = read_type(rt, &blob);
    }
}

/* Returns the draft's token for one of the resolver's. */
static token_t add_operand(reader_t *reader, token_t token) {
    enum { TYPE, METHOD, FIELD };
    runtime_t *rt = reader->rt;
    il_operand_t operand = {0};
    if (token_table(token) == TABLE_SIGNATURE)
        runtime_stop(rt, RUNTIME_FAILED, "calli in a DynamicMethod is not implemented");
    if (token_table(token) == TABLE_USER_STRING) {
        operand.string_slot = emitted_string(rt, ask(reader, "GetStringLiteral", token));
    } else {
        ask(reader, "ResolveToken", token);
        if (answer(reader, METHOD))
            operand.method = method_at_handle(rt, answer(reader, METHOD));
        else if (answer(reader, FIELD))
            operand.field = field_at_handle(rt, answer(reader, FIELD));
        else
            operand.type = type_at_handle(rt, answer(reader, TYPE));
    }
    draft_add_operand(&reader->draft, operand);
    return reader->draft.operands->len;
}

static void read_code(reader_t *reader, vaddr_t array) {
    GArray *code = copy_bytes(reader->rt, array, reader->draft.code);
    cil_instruction_t instruction;
    for (uint32_t at = 0;
         cil_decode((blob_t){(uint8_t *)code->data, code->len, false}, at, &instruction);
         at = instruction.next) {
        if (instruction.kind != OPERAND_TOKEN)
            continue;
        token_t token = add_operand(reader, (token_t)instruction.operand);
        memcpy(code->data + instruction.next - sizeof token, &token, sizeof token);
    }
}

static void read_clause(reader_t *reader, uint32_t index) {
    enum { KIND, TRY_START, TRY_LENGTH, HANDLER_START, HANDLER_LENGTH, CLASS_OR_FILTER };
    word_t words[ANSWER_WORDS];
    ask(reader, "GetEHInfo", index);
    memory_read(reader->rt, reader->answers, words, sizeof words);
    il_clause_t *clause = draft_append(reader->draft.clauses);
    clause->kind = words[KIND];
    clause->try_start = words[TRY_START];
    clause->try_end = words[TRY_START] + words[TRY_LENGTH];
    clause->handler_start = words[HANDLER_START];
    clause->handler_end = words[HANDLER_START] + words[HANDLER_LENGTH];
    clause->class_or_filter = words[KIND] == CLAUSE_CATCH
                                  ? add_operand(reader, words[CLASS_OR_FILTER])
                                  : words[CLASS_OR_FILTER];
}

static draft_t read_draft(runtime_t *rt, const vaddr_t *resolver) {
    if (get_field(rt, *resolver, RESOLVER ":m_exceptionHeader"))
        runtime_stop(rt, RUNTIME_FAILED, "DynamicILInfo.SetExceptions is not implemented");
    reader_t reader = {rt, resolver, unmanaged_allocate(rt, ANSWER_WORDS * WORD_BYTES),
                       new_draft(rt)};
    /* It gives the depth of the stack, whether locals are zeroed, and the number of clauses. */
    vaddr_t code = ask(&reader, "GetCodeInfo", reader.answers);
    uint32_t clauses = answer(&reader, 1);
    read_code(&reader, code);
    read_locals(&reader);
    for (uint32_t i = 0; i < clauses; i++)
        read_clause(&reader, i);
    unmanaged_free(rt, reader.answers);
    return reader.draft;
}

NATIVE(create_method) {
    enum { MODULE = 1, NAME, RESOLVER_VARIABLE = 5, RESULT };
    vaddr_t *resolver = scope_variable(rt);
    vaddr_t *dynamic = scope_variable(rt);
    *resolver = load_word(rt, args[RESOLVER_VARIABLE]);
    *dynamic = get_field(rt, *resolver, RESOLVER ":m_method");
    const signature_t *signature =
        reflected_signature(rt, false, get_field(rt, *dynamic, DYNAMIC "_returnType"),
                            get_field(rt, *dynamic, DYNAMIC "_parameterTypes"));
    const char *name = read_c_string(rt, non_null(rt, args[NAME], "name"));
    method_t *declared = declare_dynamic(
        rt, dynamic_declaration(rt, assembly_at_handle(rt, args[MODULE]), name, signature));
    /* It has a handle before its IL is read, because that may call it. */
    set_rooted(rt, dynamic, DYNAMIC "_methodHandle", method_info(rt, declared));

    /* Methods that are alike are not shared, or their delegates would be equal. */
    draft_t draft = read_draft(rt, resolver);
    define_dynamic(rt, declared, &draft, draft_key(rt, declared, &draft));
    return give(rt, args[RESULT], get_field(rt, *dynamic, DYNAMIC "_methodHandle"));
}

/* In place of a ModuleBuilder, a method that names no module gets the core library's. */
NATIVE(anonymous_host) {
    return module_object(rt, rt->loader->core);
}

const native_t DOTNET_DYNAMIC_METHODS[] = {
    {"ModuleHandle_GetDynamicMethod", create_method},
    {"System.Linq.Expressions.Compiler.DelegateHelpers:MakeNewCustomDelegate(System.Type[])",
     native_make_delegate_type},
    {DYNAMIC "GetDynamicMethodsModule()", anonymous_host},
    {"System.Reflection.Emit.AssemblyBuilder:EnsureDynamicCodeSupported()", native_zero},
    /* A method is compiled at its first call, and never freed. */
    {"ReflectionInvocation_CompileMethod", native_zero},
    {RESOLVER ":Finalize()", native_zero},
    {0},
};
