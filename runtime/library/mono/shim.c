#include "runtime/library/mono/shim.h"

#include "runtime/types/loader.h"

__asm__(".pushsection .rodata\n.balign 8\nshim_start: .incbin \"build/" SHIM_NAME ".dll\"\n"
        "shim_end:\n.popsection");
extern const uint8_t shim_start[] __attribute__((visibility("hidden")));
extern const uint8_t shim_end[] __attribute__((visibility("hidden")));

blob_t shim_image(void) {
    return (blob_t){shim_start, (uint32_t)((uintptr_t)shim_end - (uintptr_t)shim_start), false};
}

static bool shim_covers(const metadata_t *metadata, uint32_t row) {
    const char *name = metadata_string(metadata, ASSEMBLY_REF_NAME, row);
    uint32_t major = metadata_value(metadata, ASSEMBLY_REF_MAJOR, row);
    return (g_str_has_prefix(name, "System.") || !strcmp(name, "Microsoft.CSharp")) &&
           (major > 4 || (major == 4 && metadata_value(metadata, ASSEMBLY_REF_MINOR, row) > 0));
}

static type_t *type_in(runtime_t *rt, const char *assembly, const char *space, const char *name) {
    return find_type(rt, find_assembly(rt, assembly), space, name);
}

static type_t *shim_find_type(runtime_t *rt, const char *assembly, const char *space,
                              const char *name) {
    type_t *in_core = find_type(rt, rt->loader->core, space, name);
    if (in_core && in_core->flags & TYPE_PUBLIC)
        return in_core;
    type_t *type = type_in(rt, SHIM_NAME, space, name);
    /* Mono's assembly of the same name, if it has one, leads to the less common types. */
    const char *const homes[] = {"System.Core", "System", "System.Numerics", assembly};
    for (size_t i = 0; !type && i < G_N_ELEMENTS(homes); i++) {
        type = type_in(rt, homes[i], space, name);
        if (type && !(type->flags & TYPE_PUBLIC))
            type = NULL;
    }
    return type || strcmp(name, "Unsafe") != 0 ? type : in_core;
}

static type_t *shim_additions(runtime_t *rt, const type_t *type) {
    if (!type->definition || !type->assembly->in_library)
        return NULL;
    int stem = (int)strcspn(type->name, "`");
    const char *name =
        runtime_keep(rt, g_strdup_printf("%.*sAdditions%s", stem, type->name, type->name + stem));
    type_t *additions = type_in(rt, SHIM_NAME, SHIM_NAME, name);
    return additions && type != type->definition ? instantiate_type(rt, additions, type->arguments)
                                                 : additions;
}

const shim_t SHIM = {shim_covers, shim_find_type, shim_additions};
