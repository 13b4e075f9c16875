/* mono/modules.c: Module, and the resolution of its tokens. */
#include "runtime/compile/compile.h"
#include "runtime/execute/initialize.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/assemblies.h"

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
    bool is_member = token_is_in(args[TOKEN], tables);
    bool exists = is_member && metadata_has(&assembly->image.metadata, args[TOKEN]);
    fail(rt, args[ERROR], is_member && !exists ? OUT_OF_RANGE : BAD_TABLE);
    if (!exists)
        return (il_operand_t){0};
    return resolve_member(rt, assembly, args[TOKEN],
                          (generic_context_t){types_at_handles(rt, args[TYPE_ARGUMENTS]),
                                              types_at_handles(rt, args[METHOD_ARGUMENTS])});
}

NATIVE(resolve_type_token) {
    type_t *type = resolve_arguments(rt, args, TYPE_TABLES).type;
    return type ? type_object(rt, type) : 0;
}

NATIVE(resolve_field_token) {
    field_t *field = resolve_arguments(rt, args, FIELD_TABLES).field;
    return field ? field_handle(rt, field) : 0;
}

NATIVE(resolve_method_token) {
    method_t *found = resolve_arguments(rt, args, METHOD_TABLES).method;
    return found ? method_stub(rt, found) : 0;
}

NATIVE(resolve_member_token) {
    il_operand_t member =
        resolve_arguments(rt, args, TYPE_TABLES | METHOD_TABLES | 1ULL << TABLE_FIELD);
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
    const image_t *image = &assembly_at_handle(rt, args[0])->image;
    store_word(rt, args[1], executable_kind(image));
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
