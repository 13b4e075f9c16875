/* io/json_members.h: short ways to read and build the JSON of runtime/inspect/. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A missing member reads as 0, false or "". A count may need more than 32 bits. */
static inline uint64_t count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline uint32_t number_at(const json_t *object, const char *key) {
    return (uint32_t)count_at(object, key);
}

static inline bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline bool has(const json_t *object, const char *key) {
    return json_object_get(object, key) != NULL;
}

static inline const char *if_has(const json_t *object, const char *key, const char *text) {
    return has(object, key) ? text : "";
}

/* Declares `item` and `item_index`. Anything but an array has no items. */
#define FOR_EACH(item, list)                                                     \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (json_t * (item); ((item) = json_array_get(list, item##_index)); item##_index++)

/* A false flag is left out. */
static inline void put_flag(json_t *object, const char *key, bool flag) {
    if (flag)
        json_object_set_new(object, key, json_true());
}

/* Takes over `value`. */
static inline void put_numbered(json_t *object, uint32_t number, json_t *value) {
    char key[12];
    snprintf(key, sizeof key, "%u", number);
    json_object_set_new_nocheck(object, key, value);
}
