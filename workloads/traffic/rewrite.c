#include "workloads/traffic/rewrite.h"

#include <string.h>

typedef struct {
    operation_t *list;
    uint32_t count;
    random_t *random;
} draft_t;

static bool is_entry(const operation_t *operation) {
    return operation->kind == OPERATION_ENTRY;
}

/* The directory is at address 0 in all but a few short lists. */
static bool is_in_table(const operation_t *operation) {
    return is_entry(operation) && operation->address >= PAGE_BYTES;
}

static bool is_table_pointer(const operation_t *operation) {
    return is_entry(operation) && !is_in_table(operation) && !(operation->value & ENTRY_LARGE);
}

/* Any operation of the wanted kind, or NULL. */
static operation_t *pick(const draft_t *draft, bool (*is_wanted)(const operation_t *)) {
    operation_t *picked = NULL;
    for (uint32_t i = 0, seen = 0; i < draft->count; i++)
        if (is_wanted(&draft->list[i]) && random_one_in(draft->random, ++seen))
            picked = &draft->list[i];
    return picked;
}

static void cut(draft_t *draft, uint32_t start, uint32_t length) {
    if (length == draft->count)
        return;
    draft->count -= length;
    memmove(draft->list + start, draft->list + start + length,
            (draft->count - start) * sizeof *draft->list);
}

static void insert(draft_t *draft, uint32_t index, operation_t operation) {
    memmove(draft->list + index + 1, draft->list + index,
            (draft->count++ - index) * sizeof operation);
    draft->list[index] = operation;
}

/* ---- The changes ---- */

static void cut_stretch(draft_t *draft) {
    uint32_t start = random_below(draft->random, draft->count);
    cut(draft, start, 1 + random_below(draft->random, draft->count - start));
}

static void cut_entry(draft_t *draft) {
    const operation_t *entry = pick(draft, is_entry);
    if (entry)
        cut(draft, entry - draft->list, 1);
}

static void cut_any(draft_t *draft) {
    cut(draft, random_below(draft->random, draft->count), 1);
}

/* Then any entry of the table maps a page under each pointer to it. */
static void merge_tables(draft_t *draft) {
    const operation_t *one = pick(draft, is_in_table), *other = pick(draft, is_in_table);
    if (!one || !other)
        return;
    paddr_t from = page_base(one->address), to = page_base(other->address);
    for (operation_t *each = draft->list; each < draft->list + draft->count; each++) {
        if (is_entry(each) && page_base(each->address) == from)
            each->address ^= from ^ to;
        if (is_table_pointer(each) && page_base(each->value) == from)
            each->value ^= from ^ to;
    }
}

static void make_large(draft_t *draft) {
    operation_t *pointer = pick(draft, is_table_pointer);
    if (pointer)
        pointer->value =
            (pointer->value & -(uint32_t)LARGE_BYTES) | page_offset(pointer->value) | ENTRY_LARGE;
}

/* Moves every use of one page, or of its whole 4MB, to share an index with another access. */
static void move_page(draft_t *draft) {
    const operation_t *moved = pick(draft, operation_translates);
    const operation_t *other = pick(draft, operation_translates);
    if (!moved || !other)
        return;
    const uint32_t upper = -(uint32_t)LARGE_BYTES, page = -(uint32_t)PAGE_BYTES;
    uint32_t shared = random_one_in(draft->random, 2) ? upper : page & ~upper;
    uint32_t same = shared == upper && random_one_in(draft->random, 2) ? upper : page;
    uint32_t from = moved->address, change = (from ^ other->address) & shared;
    for (operation_t *each = draft->list; each < draft->list + draft->count; each++)
        if ((operation_translates(each) || each->kind == OPERATION_INVLPG) &&
            !((each->address ^ from) & same))
            each->address ^= change;
}

/* An entry that comes first can serve every access. */
static void hoist_entry(draft_t *draft) {
    const operation_t *entry = pick(draft, is_entry);
    if (!entry)
        return;
    operation_t hoisted = *entry;
    memmove(draft->list + 1, draft->list, (entry - draft->list) * sizeof hoisted);
    draft->list[0] = hoisted;
}

/* One access that crosses into the next page does the work of two. */
static void join_accesses(draft_t *draft) {
    operation_t *access = pick(draft, operation_translates);
    const operation_t *spare = pick(draft, operation_translates);
    if (!access || !spare || access == spare)
        return;
    vaddr_t page = page_base(access->address);
    *access = (operation_t){OPERATION_ACCESS, .address = page + PAGE_BYTES - 2, .size = 4};
    cut(draft, spare - draft->list, 1);
    if (random_one_in(draft->random, 3))
        return;
    for (uint32_t i = 0; i < draft->count; i++) {
        operation_t leaf = draft->list[i];
        if (is_in_table(&leaf) && page_offset(leaf.address) == table_index(page) * ENTRY_BYTES) {
            leaf.address = page_base(leaf.address) + page_offset(leaf.address + ENTRY_BYTES);
            insert(draft, i + 1, leaf);
            return;
        }
    }
}

uint32_t rewrite_at_random(operation_t *list, uint32_t count, random_t *random) {
    static void (*const changes[])(draft_t * draft) = {
        cut_stretch, cut_entry, cut_entry, cut_any,     merge_tables,  make_large,
        move_page,   move_page, move_page, hoist_entry, join_accesses,
    };
    draft_t draft = {list, count, random};
    do
        changes[random_below(random, sizeof changes / sizeof *changes)](&draft);
    while (random_one_in(random, 3));
    return draft.count;
}

/* ---- Plain fills ---- */

static paddr_t directory_before(const draft_t *draft, uint32_t index) {
    while (index--) {
        const operation_t *operation = &draft->list[index];
        if (operation->kind == OPERATION_CR3)
            return page_base(operation->address);
        if (operation->kind == OPERATION_RESET)
            break;
    }
    return 0;
}

static operation_t usable_entry(paddr_t table, uint32_t index, paddr_t frame) {
    return (operation_t){OPERATION_ENTRY, .address = entry_address(table, index),
                         .value = frame | ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_USER};
}

/* One table with two entries serves every 4MB, and one read crosses from the first to the second.
 */
static void insert_fills(draft_t *draft, uint32_t index, uint32_t fills) {
    enum { TABLE = PAGE_BYTES, FRAME = 2 * PAGE_BYTES };
    paddr_t directory = directory_before(draft, index);
    vaddr_t page = random_below(draft->random, TABLE_ENTRIES) << LARGE_SHIFT;
    insert(draft, index++, usable_entry(TABLE, 0, FRAME));
    insert(draft, index++, usable_entry(TABLE, 1, FRAME));
    for (uint32_t done = 0; done < fills; done += 2, page += LARGE_BYTES) {
        vaddr_t address = done + 1 < fills ? page + PAGE_BYTES - 2 : page;
        insert(draft, index++, usable_entry(directory, directory_index(page), TABLE));
        insert(draft, index++, (operation_t){OPERATION_ACCESS, .address = address, .size = 4});
    }
}

uint32_t rewrite_with_plain_fills(operation_t *list, uint32_t count, random_t *random) {
    draft_t draft = {list, count, random};
    uint32_t start = random_one_in(random, 2) ? 0 : random_below(random, count);
    for (uint32_t end = start + random_below(random, count - start); end > start; end--)
        if (list[end - 1].kind == OPERATION_ACCESS)
            cut(&draft, end - 1, 1);
    insert_fills(&draft, start, 1 + random_below(random, MOST_NEW_FILLS));
    return draft.count;
}
