/* reflection/assembly_names.h: an assembly's identity, and its display name. */
#pragma once
#include "runtime/types/loader.h"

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
void public_key_token(blob_t key, uint8_t token[KEY_TOKEN_BYTES]);

/* In hex. Returns false if it has neither a key nor a token. */
bool spell_token(const identity_t *identity, char digits[TOKEN_DIGITS + 1]);

/* Its display name, which lasts as long as the runtime. */
const char *assembly_full_name(runtime_t *rt, const assembly_t *assembly);

/* From a display name. The open scope owns its parts. Returns false if it is malformed. */
bool parse_identity(runtime_t *rt, const char *text, identity_t *identity);

/* The simple name in a display name, which the open scope owns; NULL if it is malformed. */
const char *simple_assembly_name(runtime_t *rt, const char *display_name);

/* From its Assembly row. */
identity_t image_identity(const image_t *image);

/* From an AssemblyRef row. */
identity_t referenced_identity(const metadata_t *metadata, uint32_t row);
