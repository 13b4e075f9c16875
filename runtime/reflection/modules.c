/* reflection/modules.c: Module, and the resolution of its tokens. */
#include "runtime/compile/compile.h"
#include "runtime/execute/initialize.h"
#include "runtime/reflection/reflection.h"

/* Sets of tables. */
#define TYPES (1ULL << TABLE_TYPE_DEF | 1ULL << TABLE_TYPE_REF | 1ULL << TABLE_TYPE_SPEC)
#define FIELDS (1ULL << TABLE_FIELD | 1ULL << TABLE_MEMBER_REF)
#define METHODS (1ULL << TABLE_METHOD | 1ULL << TABLE_MEMBER_REF | 1ULL << TABLE_METHOD_SPEC)

static bool is_in(token_t token, uint64_t tables) {
    return token_table(token) < TABLE_COUNT && tables >> token_table(token) & 1;
}

il_operand_t resolve_member(runtime_t *rt, assembly_t *assembly, token_t token,
                            generic_context_t context) {
    const void *subject = runtime_memo(rt, &assembly->imports, GUINT_TO_POINTER(token));
    memo_answer_t *known = memo_in_context(rt, subject, context);
    if (known->pointer)
        return *(il_operand_t *)known->pointer;
    il_operand_t member = {0};
    if (is_in(token, TYPES))
        member.type = resolve_type(rt, assembly, token, context);
    else if (token_names_field(assembly, token))
        member.field = resolve_field(rt, assembly, token, context);
    else
        member.method = resolve_method(rt, assembly, token, context);
    known->pointer = memcpy(RUNTIME_NEW(rt, il_operand_t, 1), &member, sizeof member);
    return member;
}

static const type_list_t *types_at_handles(runtime_t *rt, vaddr_t handles) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t i = 0, count = handles ? array_length(rt, handles) : 0; i < count; i++)
        g_array_append_vals(types, &(type_t *){type_at(rt, load_word(rt, vector_word(handles, i)))},
                            1);
    return type_list(rt, (type_t **)types->data, types->len);
}

/* The library's ResolveTokenError, which it reads after a result of 0. */
enum { OUT_OF_RANGE, BAD_TABLE };

static uint64_t fail(runtime_t *rt, vaddr_t error, word_t reason) {
    store_word(rt, error, reason);
    return 0;
}

/* No member is set if the token is out of range, or of none of the tables. */
static il_operand_t resolve_arguments(runtime_t *rt, const word_t *args, uint64_t tables) {
    enum { MODULE, TOKEN, TYPE_ARGUMENTS, METHOD_ARGUMENTS, ERROR };
    assembly_t *assembly = assembly_at_handle(rt, args[MODULE]);
    bool is_member = is_in(args[TOKEN], tables);
    bool exists = is_member && metadata_has(&assembly->image.metadata, args[TOKEN]);
    fail(rt, args[ERROR], is_member && !exists ? OUT_OF_RANGE : BAD_TABLE);
    if (!exists)
        return (il_operand_t){0};
    return resolve_member(rt, assembly, args[TOKEN],
                          (generic_context_t){types_at_handles(rt, args[TYPE_ARGUMENTS]),
                                              types_at_handles(rt, args[METHOD_ARGUMENTS])});
}

NATIVE(resolve_type_token) {
    type_t *type = resolve_arguments(rt, args, TYPES).type;
    return type ? type_object(rt, type) : 0;
}

NATIVE(resolve_field_token) {
    field_t *field = resolve_arguments(rt, args, FIELDS).field;
    return field ? field_handle(rt, field) : 0;
}

NATIVE(resolve_method_token) {
    method_t *found = resolve_arguments(rt, args, METHODS).method;
    return found ? method_stub(rt, found) : 0;
}

NATIVE(resolve_member_token) {
    il_operand_t member = resolve_arguments(rt, args, TYPES | METHODS | 1ULL << TABLE_FIELD);
    if (member.method)
        return reflect_method(rt, member.method, NULL);
    return member.field ? reflect_field(rt, member.field, NULL) : reflect_type(rt, member.type);
}

NATIVE(resolve_string_token) {
    assembly_t *assembly = assembly_at_handle(rt, args[0]);
    if (token_table(args[1]) != TABLE_USER_STRING)
        return fail(rt, args[2], BAD_TABLE);
    if (!token_row(args[1]) || metadata_user_string(&assembly->image.metadata, args[1]).overrun)
        return fail(rt, args[2], OUT_OF_RANGE);
    return load_word(rt, literal_slot(rt, find_literal(rt, assembly, args[1])));
}

NATIVE(resolve_signature) {
    const assembly_t *assembly = assembly_at_handle(rt, args[0]);
    const metadata_t *metadata = &assembly->image.metadata;
    if (token_table(args[1]) != TABLE_SIGNATURE || !metadata_has(metadata, args[1]))
        return fail(rt, args[2], OUT_OF_RANGE);
    return reflect_bytes(rt, assembly, metadata_blob(metadata, SIGNATURE_BLOB, token_row(args[1])));
}

NATIVE(get_guid) {
    const assembly_t *assembly = assembly_at_handle(rt, args[0]);
    blob_t guid = metadata_guid(&assembly->image.metadata, MODULE_MVID, 1);
    if (!guid.overrun)
        memory_copy(rt, args[1] + VECTOR_DATA, image_address(assembly, guid), guid.size);
    return 0;
}

NATIVE(get_global_type) {
    return reflect_type(rt, defined_type(rt, assembly_at_handle(rt, args[0]), 1));
}

NATIVE(run_constructor) {
    initialize_type(rt, defined_type(rt, assembly_at_handle(rt, args[0]), 1));
    return 0;
}

NATIVE(get_address) {
    return assembly_at_handle(rt, args[0])->base;
}

NATIVE(get_stream_version) {
    return assembly_at_handle(rt, args[0])->image.metadata.schema_version;
}

NATIVE(get_kind) {
    enum { KIND_PE32_PLUS = 4, KIND_32_BIT_PREFERRED = 0x10 };
    const image_t *image = &assembly_at_handle(rt, args[0])->image;
    word_t kind = image->flags & CLI_32_BIT_PREFERRED
                      ? (image->flags & CLI_IL_ONLY) | KIND_32_BIT_PREFERRED
                      : image->flags & (CLI_IL_ONLY | CLI_32_BIT);
    store_word(rt, args[1], kind | (image->is_64_bit ? KIND_PE32_PLUS : 0));
    store_word(rt, args[2], image->machine);
    return 0;
}

#define MODULE "System.Reflection.RuntimeModule:"
#define ERROR "System.Reflection.ResolveTokenError&)"
#define IN_CONTEXT "(intptr,int,intptr[],intptr[]," ERROR

const native_t MODULE_NATIVES[] = {
    {MODULE "GetGlobalType(intptr)", get_global_type},
    {MODULE "GetGuidInternal(intptr,byte[])", get_guid},
    {MODULE "GetHINSTANCE(intptr)", get_address},
    {MODULE "GetMDStreamVersion(intptr)", get_stream_version},
    {MODULE "GetPEKind(intptr,System.Reflection.PortableExecutableKinds&,"
            "System.Reflection.ImageFileMachine&)",
     get_kind},
    {MODULE "ResolveFieldToken" IN_CONTEXT, resolve_field_token},
    {MODULE "ResolveMemberToken" IN_CONTEXT, resolve_member_token},
    {MODULE "ResolveMethodToken" IN_CONTEXT, resolve_method_token},
    {MODULE "ResolveSignature(intptr,int," ERROR, resolve_signature},
    {MODULE "ResolveStringToken(intptr,int," ERROR, resolve_string_token},
    {MODULE "ResolveTypeToken" IN_CONTEXT, resolve_type_token},
    {MODULE "get_MetadataToken(System.Reflection.Module)", native_metadata_token},
    {"System.Runtime.CompilerServices.RuntimeHelpers:RunModuleConstructor(intptr)",
     run_constructor},
    {0},
};
