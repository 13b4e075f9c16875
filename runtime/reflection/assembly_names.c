/* reflection/assembly_names.c: an assembly's identity: as a display name, and as the C structure
 * from which the library fills an AssemblyName. */
#include "runtime/memory/unmanaged.h"
#include "runtime/reflection/reflection.h"

#define NATIVE_NAME "Mono.MonoAssemblyName"

enum { VERSION_PARTS = 4, KEY_TOKEN_BYTES = 8, TOKEN_DIGITS = 2 * KEY_TOKEN_BYTES };
enum { FLAG_FULL_KEY = 1, FLAG_RETARGETABLE = 0x100 };

typedef struct {
    const char *name, *culture; /* the culture may be NULL */
    uint16_t version[VERSION_PARTS];
    blob_t key, token;
    uint32_t hash_algorithm, flags, architecture;
    bool has_version, has_token;
} identity_t;

/* The last bytes of the key's SHA-1, backwards. */
static void public_key_token(blob_t key, uint8_t token[KEY_TOKEN_BYTES]) {
    enum { SHA1_BYTES = 20 };
    guint8 digest[SHA1_BYTES];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, key.data, key.size);
    g_checksum_get_digest(checksum, digest, &length);
    for (int i = 0; i < KEY_TOKEN_BYTES; i++)
        token[i] = digest[SHA1_BYTES - 1 - i];
}

/* In hex. Returns false if it has neither a key nor a token. */
static bool spell_token(const identity_t *identity, char digits[TOKEN_DIGITS + 1]) {
    uint8_t token[KEY_TOKEN_BYTES];
    if (identity->key.size)
        public_key_token(identity->key, token);
    else if (identity->token.size == KEY_TOKEN_BYTES)
        memcpy(token, identity->token.data, KEY_TOKEN_BYTES);
    else
        return false;
    for (size_t i = 0; i < KEY_TOKEN_BYTES; i++)
        g_snprintf(&digits[2 * i], 3, "%02x", token[i]);
    return true;
}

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

/* From `major` on, the Assembly and AssemblyRef tables have the same columns. */
static identity_t read_identity(const metadata_t *metadata, column_t major, uint32_t row) {
    enum { FLAGS = VERSION_PARTS, KEY, NAME, CULTURE };
    identity_t identity = {.name = metadata_string(metadata, major + NAME, row),
                           .culture = metadata_string(metadata, major + CULTURE, row),
                           .flags = metadata_value(metadata, major + FLAGS, row)};
    bool is_full = major == ASSEMBLY_MAJOR || identity.flags & FLAG_FULL_KEY;
    *(is_full ? &identity.key : &identity.token) = metadata_blob(metadata, major + KEY, row);
    for (int i = 0; i < VERSION_PARTS; i++)
        identity.version[i] = (uint16_t)metadata_value(metadata, major + i, row);
    return identity;
}

const char *assembly_full_name(runtime_t *rt, const assembly_t *assembly) {
    memo_answer_t *name = runtime_memo(rt, &assembly->name, &assembly->name);
    if (!name->pointer) {
        identity_t identity = read_identity(&assembly->image.metadata, ASSEMBLY_MAJOR, 1);
        const uint16_t *version = identity.version;
        char digits[TOKEN_DIGITS + 1];
        char *text = g_strdup_printf("%s, Version=%u.%u.%u.%u, Culture=%s, PublicKeyToken=%s",
                                     identity.name, version[0], version[1], version[2], version[3],
                                     *identity.culture ? identity.culture : "neutral",
                                     spell_token(&identity, digits) ? digits : "null");
        name->pointer = (char *)runtime_keep(rt, text);
    }
    return name->pointer;
}

/* As System.Reflection.ProcessorArchitecture. */
static uint32_t architecture_of(const image_t *image) {
    enum { NONE, MSIL, X86, AMD64 = 4, MACHINE_I386 = 0x14C, MACHINE_AMD64 = 0x8664 };
    if (image->machine == MACHINE_I386)
        return image->flags & CLI_32_BIT ? X86 : MSIL;
    return image->machine == MACHINE_AMD64 ? AMD64 : NONE;
}

void export_assembly_name(runtime_t *rt, const image_t *image, vaddr_t address) {
    const metadata_t *metadata = &image->metadata;
    identity_t identity = read_identity(metadata, ASSEMBLY_MAJOR, 1);
    identity.architecture = architecture_of(image);
    identity.hash_algorithm = metadata_value(metadata, ASSEMBLY_HASH_ALGORITHM, 1);
    export_identity(rt, identity, address);
}

static char **split(runtime_t *rt, const char *text, const char *separator, int most) {
    char **parts = scope_own(rt, g_strsplit(text, separator, most), (GDestroyNotify)g_strfreev);
    for (char **part = parts; *part; part++)
        g_strstrip(*part);
    return parts;
}

static char *unquote(char *text) {
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static bool parse_version(runtime_t *rt, const char *text, identity_t *identity) {
    char **parts = split(rt, text, ".", -1);
    guint count = g_strv_length(parts);
    for (guint i = 0; i < MIN(count, VERSION_PARTS); i++) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(parts[i], 10, 0, UINT16_MAX, &number, NULL))
            return false;
        identity->version[i] = (uint16_t)number;
    }
    identity->has_version = true;
    return count >= 2 && count <= VERSION_PARTS;
}

/* "null" is no bytes. */
static bool parse_bytes(runtime_t *rt, const char *text, blob_t *bytes) {
    size_t length = strlen(text);
    if (!g_ascii_strcasecmp(text, "null"))
        return true;
    if (length % 2 || strspn(text, "0123456789abcdefABCDEF") != length)
        return false;
    uint8_t *data = scope_allocate(rt, length / 2);
    for (size_t i = 0; i < length; i++)
        data[i / 2] = (uint8_t)(data[i / 2] << 4 | g_ascii_xdigit_value(text[i]));
    *bytes = (blob_t){data, (uint32_t)(length / 2), false};
    return true;
}

/* As on Mono, only the key's token is kept. */
static bool parse_key(runtime_t *rt, const char *text, identity_t *identity) {
    blob_t key = {0};
    if (!parse_bytes(rt, text, &key))
        return false;
    uint8_t *token = scope_allocate(rt, KEY_TOKEN_BYTES);
    public_key_token(key, token);
    identity->token = (blob_t){token, key.size ? KEY_TOKEN_BYTES : 0, false};
    return true;
}

static bool parse_architecture(const char *text, identity_t *identity) {
    static const char *const NAMES[] = {"None", "MSIL", "X86", "IA64", "AMD64", "Arm"};
    for (identity->architecture = 0; identity->architecture < G_N_ELEMENTS(NAMES);
         identity->architecture++)
        if (!g_ascii_strcasecmp(text, NAMES[identity->architecture]))
            return true;
    return false;
}

/* A setting that is not known is ignored. */
static bool parse_setting(runtime_t *rt, const char *key, const char *value, identity_t *identity) {
    if (!g_ascii_strcasecmp(key, "Version"))
        return parse_version(rt, value, identity);
    if (!g_ascii_strcasecmp(key, "ProcessorArchitecture"))
        return parse_architecture(value, identity);
    if (!g_ascii_strcasecmp(key, "PublicKey"))
        return parse_key(rt, value, identity);
    if (!g_ascii_strcasecmp(key, "PublicKeyToken")) {
        identity->has_token = true;
        return parse_bytes(rt, value, &identity->token) &&
               (!identity->token.size || identity->token.size == KEY_TOKEN_BYTES);
    }
    if (!g_ascii_strcasecmp(key, "Culture"))
        identity->culture = g_ascii_strcasecmp(value, "neutral") ? value : "";
    if (!g_ascii_strcasecmp(key, "Retargetable") && !g_ascii_strcasecmp(value, "yes"))
        identity->flags |= FLAG_RETARGETABLE;
    return true;
}

static bool parse_identity(runtime_t *rt, const char *text, identity_t *identity) {
    /* Each part costs the host a hundred times its length. */
    enum { LONGEST_DISPLAY_NAME = 1 << 16 };
    if (strlen(text) > LONGEST_DISPLAY_NAME)
        return false;
    char **parts = split(rt, text, ",", -1);
    *identity = (identity_t){.name = *parts ? unquote(*parts) : ""};
    if (!*identity->name)
        return false;
    while (*++parts) {
        char **pair = split(rt, *parts, "=", 2);
        if (g_strv_length(pair) != 2 || !*pair[1] ||
            !parse_setting(rt, pair[0], unquote(pair[1]), identity))
            return false;
    }
    return true;
}

const char *simple_assembly_name(runtime_t *rt, const char *display_name) {
    identity_t identity;
    return parse_identity(rt, display_name, &identity) ? identity.name : NULL;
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
        enum { SHA1 = 0x8004 };
        identity_t identity = read_identity(metadata, ASSEMBLY_REF_MAJOR, row);
        identity.hash_algorithm = SHA1;
        vaddr_t address = allocate_name(rt);
        export_identity(rt, identity, address);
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
