#include "runtime/reflection/assembly_names.h"

#include "runtime/base/scope.h"

void public_key_token(blob_t key, uint8_t token[KEY_TOKEN_BYTES]) {
    enum { SHA1_BYTES = 20 };
    guint8 digest[SHA1_BYTES];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, key.data, key.size);
    g_checksum_get_digest(checksum, digest, &length);
    for (int i = 0; i < KEY_TOKEN_BYTES; i++)
        token[i] = digest[SHA1_BYTES - 1 - i];
}

bool spell_token(const identity_t *identity, char digits[TOKEN_DIGITS + 1]) {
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

/* Only the key's token is kept. */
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

bool parse_identity(runtime_t *rt, const char *text, identity_t *identity) {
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

identity_t image_identity(const image_t *image) {
    const metadata_t *metadata = &image->metadata;
    identity_t identity = read_identity(metadata, ASSEMBLY_MAJOR, 1);
    identity.architecture = architecture_of(image);
    identity.hash_algorithm = metadata_value(metadata, ASSEMBLY_HASH_ALGORITHM, 1);
    return identity;
}

identity_t referenced_identity(const metadata_t *metadata, uint32_t row) {
    enum { SHA1 = 0x8004 };
    identity_t identity = read_identity(metadata, ASSEMBLY_REF_MAJOR, row);
    identity.hash_algorithm = SHA1;
    return identity;
}
