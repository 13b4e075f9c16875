/* dotnet/assemblies.c: RuntimeAssembly and RuntimeModule. Both have the assembly's handle. */
#include "runtime/reflection/assemblies.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/assembly_names.h"
#include "runtime/reflection/frames.h"
#include "runtime/reflection/loading.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/tokens.h"

#define ASSEMBLY "System.Reflection.RuntimeAssembly"
#define MODULE "System.Reflection.RuntimeModule"
#define CONTEXT "System.Runtime.Loader.AssemblyLoadContext:"

/* The assembly or the module that a QCall is given first. */
#define PASSED assembly_at_handle(rt, args[1])

vaddr_t assembly_object(runtime_t *rt, assembly_t *assembly) {
    kept_t *kept = kept_object(rt, assembly, known_type(rt, ASSEMBLY), ASSEMBLY);
    if (!kept->is_filled)
        set_kept(rt, kept, ASSEMBLY ":m_assembly", assembly->base);
    return mark_filled(rt, kept);
}

vaddr_t module_object(runtime_t *rt, assembly_t *assembly) {
    kept_t *kept = kept_object(rt, assembly, known_type(rt, MODULE), MODULE);
    if (!kept->is_filled) {
        set_kept(rt, kept, MODULE ":m_pData", assembly->base);
        set_kept(rt, kept, MODULE ":m_runtimeAssembly", assembly_object(rt, assembly));
    }
    return mark_filled(rt, kept);
}

static assembly_t *reflected_assembly(runtime_t *rt, vaddr_t object) {
    return object ? assembly_at_handle(rt, get_field(rt, object, ASSEMBLY ":m_assembly")) : NULL;
}

static assembly_t *ask_handlers(runtime_t *rt, const char *event, const char *name) {
    word_t arguments[] = {0, string_from_c(rt, name)};
    return reflected_assembly(rt, (vaddr_t)invoke(rt, known_method(rt, event), arguments));
}

assembly_t *ask_type_handlers(runtime_t *rt, const char *name) {
    return ask_handlers(rt, CONTEXT "OnTypeResolve(" ASSEMBLY ",string)", name);
}

assembly_t *ask_assembly_handlers(runtime_t *rt, const char *name) {
    return ask_handlers(rt, CONTEXT "OnAssemblyResolve(" ASSEMBLY ",string)", name);
}

void tell_assembly_handlers(runtime_t *rt, assembly_t *assembly) {
    invoke(rt, known_method(rt, CONTEXT "OnAssemblyLoad(" ASSEMBLY ")"),
           (word_t[]){assembly_object(rt, assembly)});
}

static uint64_t give_string(runtime_t *rt, vaddr_t variable, const char *text) {
    return give(rt, variable, string_from_c(rt, text));
}

/* A StackCrawlMark is a local, which asks for its own method, or that method's first or second
 * caller. */
static method_t *marked_method(runtime_t *rt, vaddr_t mark) {
    const frame_t *frame = rt->thread->frame;
    while (frame->caller && frame->registers[REGISTER_FP] < mark)
        frame = frame->caller;
    for (word_t callers = load_word(rt, mark); callers && frame->caller; callers--)
        frame = frame->caller;
    return frame->body->method;
}

NATIVE(current_method) {
    method_t *marked = marked_method(rt, args[0]);
    return marked->row ? method_stub(rt, method_in(rt, marked, marked->owner->definition)) : 0;
}

NATIVE(entry_assembly) {
    return give(rt, args[0], assembly_object(rt, rt->loader->program));
}

NATIVE(executing_assembly) {
    return give(rt, args[1], assembly_object(rt, marked_method(rt, args[0])->owner->assembly));
}

/* Every assembly is in the default context, whose handle is the one that it gives. */
NATIVE(open_context) {
    if (!args[1])
        runtime_stop(rt, RUNTIME_FAILED,
                     "an AssemblyLoadContext other than the default one is not implemented");
    return args[0];
}

NATIVE(loaded_assemblies) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    guint count = assemblies->len;
    const vaddr_t *array = new_rooted_array(rt, ASSEMBLY, count);
    for (guint i = 0; i < count; i++)
        set_element(rt, array, i, assembly_object(rt, assemblies->pdata[i]));
    return give(rt, args[0], *array);
}

NATIVE(manifest_module) {
    return module_object(rt, reflected_assembly(rt, args[0]));
}

NATIVE(assembly_token) {
    return token_make(TABLE_ASSEMBLY, 1);
}

NATIVE(module_token) {
    return token_make(TABLE_MODULE, 1);
}

NATIVE(full_name) {
    return give_string(rt, args[2], assembly_full_name(rt, PASSED));
}

NATIVE(simple_name) {
    return give_string(rt, args[2], PASSED->name);
}

NATIVE(location) {
    return give_string(rt, args[2], assembly_location(rt, PASSED));
}

NATIVE(scope_name) {
    return give_string(rt, args[2], metadata_string(&PASSED->image.metadata, MODULE_NAME, 1));
}

NATIVE(culture) {
    return give_string(rt, args[2], metadata_string(&PASSED->image.metadata, ASSEMBLY_CULTURE, 1));
}

NATIVE(flags) {
    return image_identity(&PASSED->image).flags;
}

NATIVE(hash_algorithm) {
    return image_identity(&PASSED->image).hash_algorithm;
}

NATIVE(public_key) {
    return give(rt, args[2], reflect_bytes(rt, PASSED, image_identity(&PASSED->image).key));
}

NATIVE(code_base) {
    give(rt, args[2], reflect_code_base(rt, assembly_location(rt, PASSED), false));
    return true;
}

NATIVE(version) {
    identity_t identity = image_identity(&PASSED->image);
    for (int i = 0; i < VERSION_PARTS; i++)
        store_word(rt, args[2 + i], identity.version[i]);
    return 0;
}

NATIVE(executable_kinds) {
    store_word(rt, args[2], executable_kind(&PASSED->image));
    store_word(rt, args[3], PASSED->image.machine);
    return 0;
}

NATIVE(schema_version) {
    return PASSED->image.metadata.schema_version;
}

NATIVE(global_type) {
    return give(rt, args[2], reflect_type(rt, defined_type(rt, PASSED, 1)));
}

NATIVE(all_types) {
    return give_types(rt, args[2], assembly_types(rt, PASSED, false), true);
}

NATIVE(exported_types) {
    return give_types(rt, args[2], assembly_types(rt, PASSED, true), false);
}

NATIVE(resource_names) {
    return give(rt, args[2], reflect_resource_names(rt, PASSED));
}

NATIVE(resource) {
    assembly_t *assembly = PASSED;
    uint32_t row = find_resource(rt, assembly, string_from_c(rt, read_wide_string(rt, args[2])));
    blob_t bytes = row ? resource_bytes(rt, assembly, row) : (blob_t){0};
    store_word(rt, args[3], bytes.size);
    return row ? image_address(assembly, bytes) : 0;
}

/* The library has parsed the name, into the outermost type's and those of the types within it. */
NATIVE(type_by_name) {
    enum { NAME = 2, NESTED, NESTED_COUNT, RESULT };
    char *name = read_c_string(rt, non_null(rt, args[NAME], "name"));
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    type_t *type = find_type(rt, PASSED, dot ? name : "", dot ? dot + 1 : name);
    for (uint32_t i = 0; type && i < args[NESTED_COUNT]; i++)
        type = find_nested_type(
            rt, type,
            read_c_string(rt, non_null(rt, load_word(rt, args[NESTED] + i * WORD_BYTES), "name")));
    return give(rt, args[RESULT], reflect_type(rt, type));
}

/* The parts of an assembly's name start with the address of the simple one. */
NATIVE(load_by_name) {
    enum { PARTS, MUST_EXIST = 3, RESULT = 5 };
    const char *name = read_wide_string(rt, non_null(rt, load_word(rt, args[PARTS]), "name"));
    assembly_t *assembly = lookup_assembly(rt, name);
    if (!assembly && args[MUST_EXIST])
        raise_exception(
            rt, "System.IO.FileNotFoundException",
            "Could not load file or assembly '%s'. The system cannot find the file specified.",
            name);
    return assembly ? give(rt, args[RESULT], assembly_object(rt, assembly)) : 0;
}

/* From a module, a token, and the address and number of each kind of generic argument. */
static il_operand_t resolve(runtime_t *rt, const word_t *args, uint64_t tables) {
    assembly_t *assembly = PASSED;
    if (!token_is_in(args[2], tables) || !metadata_has(&assembly->image.metadata, args[2]))
        raise_default(rt, "System.ArgumentOutOfRangeException");
    generic_context_t context = {types_at_address(rt, args[3], args[4]), NULL};
    context.method_arguments = types_at_address(rt, args[5], args[6]);
    return resolve_member(rt, assembly, args[2], context);
}

NATIVE(resolve_type_token) {
    return give(rt, args[7], reflect_type(rt, resolve(rt, args, TYPE_TABLES).type));
}

NATIVE(resolve_method_token) {
    method_t *found = resolve(rt, args, METHOD_TABLES).method;
    if (!found)
        raise_invalid_handle(rt);
    return method_stub(rt, found);
}

NATIVE(resolve_field_token) {
    field_t *found = resolve(rt, args, FIELD_TABLES).field;
    if (!found)
        raise_invalid_handle(rt);
    return give(rt, args[7], field_info(rt, found));
}

const native_t DOTNET_ASSEMBLIES[] = {
    {"AssemblyNative_GetCodeBase", code_base},
    {"AssemblyNative_GetEntryAssembly", entry_assembly},
    {"AssemblyNative_GetExecutingAssembly", executing_assembly},
    {"AssemblyNative_GetExportedTypes", exported_types},
    {"AssemblyNative_GetFlags", flags},
    {"AssemblyNative_GetFullName", full_name},
    {"AssemblyNative_GetHashAlgorithm", hash_algorithm},
    {"AssemblyNative_GetLoadContextForAssembly", native_zero},
    {"AssemblyNative_GetLoadedAssemblies", loaded_assemblies},
    {"AssemblyNative_GetLocale", culture},
    {"AssemblyNative_GetLocation", location},
    {"AssemblyNative_GetManifestResourceNames", resource_names},
    {"AssemblyNative_GetPublicKey", public_key},
    {"AssemblyNative_GetResource", resource},
    {"AssemblyNative_GetSimpleName", simple_name},
    {"AssemblyNative_GetTypeCore", type_by_name},
    {"AssemblyNative_GetVersion", version},
    {"AssemblyNative_InitializeAssemblyLoadContext", open_context},
    {"AssemblyNative_InternalLoad", load_by_name},
    {"MethodBase_GetCurrentMethod", current_method},
    {"ModuleHandle_GetMDStreamVersion", schema_version},
    {"ModuleHandle_GetModuleType", global_type},
    {"ModuleHandle_GetPEKind", executable_kinds},
    {"ModuleHandle_GetToken", module_token},
    {"ModuleHandle_ResolveField", resolve_field_token},
    {"ModuleHandle_ResolveMethod", resolve_method_token},
    {"ModuleHandle_ResolveType", resolve_type_token},
    {"RuntimeModule_GetFullyQualifiedName", location},
    {"RuntimeModule_GetScopeName", scope_name},
    {"RuntimeModule_GetTypes", all_types},
    {ASSEMBLY ":GetManifestModule", manifest_module},
    {ASSEMBLY ":GetTokenInternal", assembly_token},
    /* No assembly is emitted, unloaded or edited while it runs. */
    {"AssemblyNative_GetIsCollectible", native_zero},
    {"AssemblyNative_IsApplyUpdateSupported", native_zero},
    {ASSEMBLY ":GetIsDynamic", native_zero},
    {0},
};
