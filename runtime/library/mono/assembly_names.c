/* mono/assembly_names.c: the C structure from which the library fills an AssemblyName. */
#include "runtime/reflection/assembly_names.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/memory/unmanaged.h"

#define NATIVE_NAME "Mono.MonoAssemblyName"

/* As a blob of the metadata, with its length first in the four-byte form. */
static vaddr_t export_key(runtime_t *rt, blob_t key) {
    if (!key.size)
        return 0;
    vaddr_t address = unmanaged_allocate(rt, WORD_BYTES + key.size);
    store_word(rt, address, GUINT32_TO_BE(key.size | 0xC0000000U));
    memory_write(rt, address + WORD_BYTES, key.data, key.size);
    return address;
}

static void export_identity(runtime_t *rt, identity_t identity, vaddr_t address) {
    static const char *const VERSION[] = {NATIVE_NAME ":major", NATIVE_NAME ":minor",
                                          NATIVE_NAME ":build", NATIVE_NAME ":revision"};
    memory_fill(rt, address, 0, type_size(rt, known_type(rt, NATIVE_NAME)));
    set_field(rt, address, NATIVE_NAME ":name", export_c_string(rt, identity.name));
    set_field(rt, address, NATIVE_NAME ":culture", export_c_string(rt, identity.culture));
    set_field(rt, address, NATIVE_NAME ":public_key", export_key(rt, identity.key));
    set_field(rt, address, NATIVE_NAME ":hash_alg", identity.hash_algorithm);
    set_field(rt, address, NATIVE_NAME ":flags", identity.flags);
    set_field(rt, address, NATIVE_NAME ":arch", identity.architecture);
    for (int i = 0; i < VERSION_PARTS; i++)
        set_field(rt, address, VERSION[i], identity.version[i]);
    char digits[TOKEN_DIGITS + 1];
    if (spell_token(&identity, digits))
        memory_write(rt, address + known_offset(rt, NATIVE_NAME ":public_key_token"), digits,
                     TOKEN_DIGITS);
}

void export_assembly_name(runtime_t *rt, const image_t *image, vaddr_t address) {
    export_identity(rt, image_identity(image), address);
}

NATIVE(parse_name) {
    identity_t identity;
    if (!parse_identity(rt, read_c_string(rt, non_null(rt, args[0], "name")), &identity))
        return false;
    export_identity(rt, identity, args[1]);
    store_sized(rt, args[2], 1, identity.has_version);
    store_sized(rt, args[3], 1, identity.has_token);
    return true;
}

static vaddr_t allocate_name(runtime_t *rt) {
    return unmanaged_allocate(rt, type_size(rt, known_type(rt, NATIVE_NAME)));
}

/* The library does not free this one. */
NATIVE(get_own_name) {
    const assembly_t *assembly = assembly_at_handle(rt, args[0]);
    vaddr_t *address = &runtime_memo(rt, &assembly->image.metadata, assembly)->address;
    if (!*address) {
        vaddr_t name = allocate_name(rt);
        export_assembly_name(rt, &assembly->image, name);
        *address = name;
    }
    return *address;
}

NATIVE(get_references) {
    const metadata_t *metadata = &reflected_assembly(rt, args[0])->image.metadata;
    GArray *names = scope_array(rt, sizeof(vaddr_t));
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_ASSEMBLY_REF); row++) {

        vaddr_t address = allocate_name(rt);
        export_identity(rt, referenced_identity(metadata, row), address);
        g_array_append_val(names, address);
    }
    return export_handles(rt, names);
}

NATIVE(free_name) {
    unmanaged_free(rt, get_field(rt, args[0], NATIVE_NAME ":name"));
    unmanaged_free(rt, get_field(rt, args[0], NATIVE_NAME ":culture"));
    unmanaged_free(rt, get_field(rt, args[0], NATIVE_NAME ":public_key"));
    if (args[1])
        unmanaged_free(rt, args[0]);
    return 0;
}

NATIVE(get_key_token) {
    enum { LONGEST_KEY = 1 << 20 };
    uint32_t size = MIN(args[2], LONGEST_KEY);
    uint8_t *key = scope_allocate(rt, size);
    uint8_t token[KEY_TOKEN_BYTES];
    memory_read(rt, args[1], key, size);
    public_key_token((blob_t){key, size, false}, token);
    memory_write(rt, args[0], token, sizeof token);
    return 0;
}

#define NAME "System.Reflection.AssemblyName:"

const native_t ASSEMBLY_NAME_NATIVES[] = {
    {"Mono.RuntimeMarshal:FreeAssemblyName(" NATIVE_NAME "&,bool)", free_name},
    {"System.Reflection.Assembly:InternalGetReferencedAssemblies(System.Reflection.Assembly)",
     get_references},
    {NAME "GetNativeName(intptr)", get_own_name},
    {NAME "ParseAssemblyName(intptr," NATIVE_NAME "&,bool&,bool&)", parse_name},
    {NAME "get_public_token(byte*,byte*,int)", get_key_token},
    {0},
};
