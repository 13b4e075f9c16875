/* dotnet/hashes.c: the hashes that the library takes from OpenSSL, from GLib. An algorithm's handle
 * is its GChecksumType plus 1, and a context's counts from 1. Success is 1. */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/world/environment.h"

static GChecksumType algorithm_at(runtime_t *rt, word_t handle) {
    if (handle - 1 > G_CHECKSUM_SHA384)
        raise_default(rt, "System.ArgumentException");
    return (GChecksumType)(handle - 1);
}

static GChecksum *context_at(runtime_t *rt, word_t handle) {
    GChecksum *context = g_hash_table_lookup(dotnet_state(rt)->hashes, GUINT_TO_POINTER(handle));
    if (!context)
        raise_default(rt, "System.ArgumentException");
    return context;
}

static word_t add_context(runtime_t *rt, GChecksum *context) {
    dotnet_state_t *state = dotnet_state(rt);
    g_hash_table_insert(state->hashes, GUINT_TO_POINTER(++state->last_hash), context);
    return state->last_hash;
}

static void feed(runtime_t *rt, GChecksum *context, vaddr_t address, uint32_t size) {
    uint8_t block[PAGE_BYTES];
    for (uint32_t done = 0, count = 0; done < size; done += count) {
        count = MIN(size - done, sizeof block);
        memory_read(rt, address + done, block, count);
        g_checksum_update(context, block, count);
    }
}

enum { LONGEST_DIGEST = 64 };

/* GLib closes a checksum that it has summed, so a copy is. */
static uint64_t store_digest(runtime_t *rt, const GChecksum *context, vaddr_t to, vaddr_t size_at) {
    uint8_t digest[LONGEST_DIGEST];
    gsize size = sizeof digest;
    g_checksum_get_digest(scope_own(rt, g_checksum_copy(context), (GDestroyNotify)g_checksum_free),
                          digest, &size);
    memory_write(rt, to, digest, (uint32_t)size);
    store_word(rt, size_at, (word_t)size);
    return true;
}

NATIVE(md5) {
    return G_CHECKSUM_MD5 + 1;
}

NATIVE(sha1) {
    return G_CHECKSUM_SHA1 + 1;
}

NATIVE(sha256) {
    return G_CHECKSUM_SHA256 + 1;
}

NATIVE(sha384) {
    return G_CHECKSUM_SHA384 + 1;
}

NATIVE(sha512) {
    return G_CHECKSUM_SHA512 + 1;
}

NATIVE(longest_digest) {
    return LONGEST_DIGEST;
}

NATIVE(digest_size) {
    return (uint64_t)g_checksum_type_get_length(algorithm_at(rt, args[0]));
}

NATIVE(create_context) {
    enum { CONTEXT_BYTES = 512 };
    need_host_room(rt, CONTEXT_BYTES);
    return add_context(rt, g_checksum_new(algorithm_at(rt, args[0])));
}

NATIVE(destroy_context) {
    g_hash_table_remove(dotnet_state(rt)->hashes, GUINT_TO_POINTER(args[0]));
    return 0;
}

NATIVE(reset) {
    g_checksum_reset(context_at(rt, args[0]));
    return true;
}

NATIVE(update) {
    feed(rt, context_at(rt, args[0]), args[1], args[2]);
    return true;
}

NATIVE(digest) {
    return store_digest(rt, context_at(rt, args[0]), args[1], args[2]);
}

NATIVE(digest_at_once) {
    GChecksum *context =
        scope_own(rt, g_checksum_new(algorithm_at(rt, args[0])), (GDestroyNotify)g_checksum_free);
    feed(rt, context, args[1], args[2]);
    return store_digest(rt, context, args[3], args[4]);
}

NATIVE(random_bytes) {
    store_random_bytes(rt, args[0], args[1]);
    return true;
}

const native_t DOTNET_HASHES[] = {
    {"CryptoNative_EvpDigestCurrent", digest},
    {"CryptoNative_EvpDigestFinalEx", digest},
    {"CryptoNative_EvpDigestOneShot", digest_at_once},
    {"CryptoNative_EvpDigestReset", reset},
    {"CryptoNative_EvpDigestUpdate", update},
    {"CryptoNative_EvpMd5", md5},
    {"CryptoNative_EvpMdCtxCreate", create_context},
    {"CryptoNative_EvpMdCtxDestroy", destroy_context},
    {"CryptoNative_EvpMdSize", digest_size},
    {"CryptoNative_EvpSha1", sha1},
    {"CryptoNative_EvpSha256", sha256},
    {"CryptoNative_EvpSha384", sha384},
    {"CryptoNative_EvpSha512", sha512},
    {"CryptoNative_GetMaxMdSize", longest_digest},
    {"CryptoNative_GetRandomBytes", random_bytes},
    /* There is nothing to start, and 0 says that it went well. */
    {"CryptoNative_EnsureOpenSslInitialized", native_zero},
    {0},
};
