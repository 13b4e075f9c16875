#include "runtime/base/state.h"

#include <string.h>

enum { CHUNK_BYTES = 128 * 1024 };

void *runtime_allocate(runtime_t *rt, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size >= rt->chunk_left) {
        rt->chunk_left = MAX(size, CHUNK_BYTES);
        rt->chunk_next = g_malloc0(rt->chunk_left);
        g_ptr_array_add(rt->chunks, rt->chunk_next);
        rt->unasked_bytes += rt->chunk_left;
    }
    void *memory = rt->chunk_next;
    rt->chunk_next += size;
    rt->chunk_left -= size;
    return memory;
}

const char *runtime_keep(runtime_t *rt, char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memcpy(runtime_allocate(rt, size), text, size);
    g_free(text);
    return copy;
}

void *runtime_keep_array(runtime_t *rt, GArray *array) {
    size_t bytes = (size_t)array->len * g_array_get_element_size(array);
    void *copy = runtime_allocate(rt, bytes);
    return bytes ? memcpy(copy, array->data, bytes) : copy;
}

typedef struct {
    const void *subject, *detail;
    memo_answer_t answer;
} memo_t;

static guint hash_memo(const void *key) {
    const memo_t *memo = key;
    return (g_direct_hash(memo->subject) * 31 + g_direct_hash(memo->detail)) / 8;
}

static gboolean memos_equal(const void *left, const void *right) {
    const memo_t *a = left;
    const memo_t *b = right;
    return a->subject == b->subject && a->detail == b->detail;
}

memo_answer_t *runtime_memo(runtime_t *rt, const void *subject, const void *detail) {
    memo_t *memo = g_hash_table_lookup(rt->memos, &(memo_t){subject, detail, {0}});
    if (!memo) {
        memo = RUNTIME_NEW(rt, memo_t, 1);
        *memo = (memo_t){subject, detail, {0}};
        g_hash_table_add(rt->memos, memo);
    }
    return &memo->answer;
}

void state_create(runtime_t *rt) {
    rt->chunks = g_ptr_array_new_with_free_func(g_free);
    rt->memos = g_hash_table_new(hash_memo, memos_equal);
    rt->threads = g_ptr_array_new();
}

void state_destroy(runtime_t *rt) {
    g_ptr_array_unref(rt->threads);
    g_hash_table_unref(rt->memos);
    g_ptr_array_unref(rt->chunks);
}
