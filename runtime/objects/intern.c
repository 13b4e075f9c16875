/* objects/intern.c: the intern table, a string[] in the heap with linear probing. */
#include "runtime/base/scope.h"
#include "runtime/objects/text.h"

enum { FIRST_CAPACITY = 256 };

static uint32_t character_at(runtime_t *rt, vaddr_t characters, uint32_t index) {
    return (uint32_t)load_sized(rt, characters + index * sizeof(gunichar2), sizeof(gunichar2));
}

static uint32_t hash_characters(runtime_t *rt, vaddr_t characters, uint32_t length) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (uint32_t i = 0; i < length; i++)
        hash = (hash ^ character_at(rt, characters, i)) * 16777619U;
    return hash ^ hash >> 16;
}

static bool has_characters(runtime_t *rt, vaddr_t string, vaddr_t characters, uint32_t length) {
    if (array_length(rt, string) != length)
        return false;
    for (uint32_t i = 0; i < length; i++)
        if (character_at(rt, string + VECTOR_DATA, i) != character_at(rt, characters, i))
            return false;
    return true;
}

typedef struct {
    uint32_t index;
    vaddr_t string; /* null if the place is free */
} place_t;

static place_t find_place(runtime_t *rt, const intern_table_t *table, vaddr_t characters,
                          uint32_t length) {
    vaddr_t array = load_word(rt, table->slot);
    uint32_t hash = hash_characters(rt, characters, length);
    for (uint32_t probe = 0; probe < table->capacity; probe++) {
        place_t place = {.index = (hash + probe) & (table->capacity - 1)};
        place.string = load_word(rt, vector_word(array, place.index));
        if (!place.string || has_characters(rt, place.string, characters, length))
            return place;
    }
    runtime_corrupted(rt, "the intern table has no free entry");
}

static place_t find_place_of(runtime_t *rt, const intern_table_t *table, vaddr_t string) {
    return find_place(rt, table, string + VECTOR_DATA, array_length(rt, string));
}

static void put(runtime_t *rt, intern_table_t *table, place_t place, vaddr_t string) {
    store_reference(rt, vector_word(load_word(rt, table->slot), place.index), string);
    table->count++;
}

/* Returns the table, with room for one more string. May collect. */
static intern_table_t *roomy_table(runtime_t *rt) {
    intern_table_t *table = &rt->interned;
    if (table->count < table->capacity / 2)
        return table;
    if (!table->slot)
        table->slot = gc_new_static(rt);
    uint32_t old_capacity = table->capacity;
    uint32_t capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    vaddr_t array = new_vector_of(rt, builtin_type(rt, ELEMENT_STRING), (int32_t)capacity);
    vaddr_t old = load_word(rt, table->slot);
    store_reference(rt, table->slot, array);
    table->capacity = capacity;
    table->count = 0;
    for (uint32_t i = 0; i < old_capacity; i++) {
        vaddr_t string = load_word(rt, vector_word(old, i));
        if (string)
            put(rt, table, find_place_of(rt, table, string), string);
    }
    return table;
}

vaddr_t intern_string(runtime_t *rt, vaddr_t string) {
    scope_t scope = scope_open(rt);
    scope_root(rt, &string);
    intern_table_t *table = roomy_table(rt);
    scope_close(rt, scope);
    place_t place = find_place_of(rt, table, string);
    if (place.string)
        return place.string;
    put(rt, table, place, string);
    return string;
}

vaddr_t intern_characters(runtime_t *rt, vaddr_t characters, uint32_t length) {
    intern_table_t *table = roomy_table(rt);
    place_t place = find_place(rt, table, characters, length);
    if (place.string)
        return place.string;
    vaddr_t string = new_string(rt, (int32_t)length);
    memory_copy(rt, string + VECTOR_DATA, characters, length * sizeof(gunichar2));
    put(rt, table, place, string);
    return string;
}

vaddr_t find_interned(runtime_t *rt, vaddr_t string) {
    /* String.Empty is interned before any managed code runs, so the table exists. */
    return find_place_of(rt, &rt->interned, string).string;
}
