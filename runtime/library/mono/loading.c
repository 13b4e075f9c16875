/* mono/loading.c: Assembly.Load and its kin, and the AppDomain's events for them. */
#include "runtime/reflection/loading.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/library/mono/reflection.h"

/* Calls a method of AppDomain.CurrentDomain that takes a name first. */
static assembly_t *ask_program(runtime_t *rt, const char *method, const char *name) {
    vaddr_t *domain = scope_variable(rt);
    *domain = current_domain(rt);
    vaddr_t text = string_from_c(rt, name);
    vaddr_t offered =
        (vaddr_t)invoke(rt, known_method(rt, method), (word_t[]){*domain, text, 0, 0});
    return offered ? reflected_assembly(rt, offered) : NULL;
}

assembly_t *ask_for_type(runtime_t *rt, const char *name) {
    return ask_program(rt, "System.AppDomain:DoTypeResolve(string)", name);
}

assembly_t *ask_for_assembly(runtime_t *rt, const char *name) {
    return ask_program(
        rt, "System.AppDomain:DoAssemblyResolve(string,System.Reflection.Assembly,bool)", name);
}

void announce_assembly(runtime_t *rt, assembly_t *assembly) {
    vaddr_t *domain = scope_variable(rt);
    *domain = current_domain(rt);
    vaddr_t object = reflect_assembly(rt, assembly);
    invoke(rt, known_method(rt, "System.AppDomain:DoAssemblyLoad(System.Reflection.Assembly)"),
           (word_t[]){*domain, object});
}

static vaddr_t reflect_by_name(runtime_t *rt, vaddr_t name) {
    assembly_t *assembly = lookup_assembly(rt, string_to_utf8(rt, non_null(rt, name, "name")));
    return assembly ? reflect_assembly(rt, assembly) : 0;
}

NATIVE(load_by_name) {
    return reflect_by_name(rt, args[1]);
}

NATIVE(load_by_partial_name) {
    return reflect_by_name(rt, args[0]);
}

NATIVE(load_bytes) {
    const image_t *image = read_image(rt, non_null(rt, args[1], "rawAssembly"));
    return reflect_assembly(rt, load_image(rt, image, ""));
}

NATIVE(load_file) {
    non_null(rt, args[0], "assemblyFile");
    return reflect_assembly(rt, load_image_file(rt, &args[0]));
}

NATIVE(get_name_of_file) {
    const char *location = string_to_utf8(rt, non_null(rt, args[0], "assemblyFile"));
    const assembly_t *assembly = assembly_loaded_at(rt, location);
    const image_t *image = assembly ? &assembly->image : read_image_file(rt, args[0]);
    export_assembly_name(rt, image, args[1]);
    set_out(rt, &args[2], reflect_code_base(rt, location, false));
    return 0;
}

NATIVE(get_location) {
    return string_from_c(rt, assembly_location(rt, reflected_assembly(rt, args[0])));
}

NATIVE(get_code_base) {
    return reflect_code_base(rt, assembly_location(rt, reflected_assembly(rt, args[0])), args[1]);
}

NATIVE(get_loaded) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    guint count = args[1] ? 0 : assemblies->len; /* none is for reflection only */
    const vaddr_t *array = new_rooted_array(rt, "System.Reflection.Assembly", count);
    for (guint i = 0; i < count; i++)
        set_element(rt, array, i, reflect_assembly(rt, assemblies->pdata[i]));
    return *array;
}

#define ASSEMBLY "System.Reflection.Assembly:"
#define EVIDENCE "System.Security.Policy.Evidence"
#define MARK "System.Threading.StackCrawlMark&"

const native_t ASSEMBLY_LOADING_NATIVES[] = {
    {"System.AppDomain:GetAssemblies(bool)", get_loaded},
    {"System.AppDomain:LoadAssembly(string," EVIDENCE ",bool," MARK ")", load_by_name},
    {"System.AppDomain:LoadAssemblyRaw(byte[],byte[]," EVIDENCE ",bool)", load_bytes},
    {ASSEMBLY "InternalGetAssemblyName(string,Mono.MonoAssemblyName&,string&)", get_name_of_file},
    {ASSEMBLY "LoadFile_internal(string," MARK ")", load_file},
    {ASSEMBLY "LoadFrom(string,bool," MARK ")", load_file},
    {ASSEMBLY "load_with_partial_name(string," EVIDENCE ")", load_by_partial_name},
    {"System.Reflection.RuntimeAssembly:get_code_base(System.Reflection.Assembly,bool)",
     get_code_base},
    {"System.Reflection.RuntimeAssembly:get_location()", get_location},
    {0},
};
