/* cli/explain/members.h: short ways to read and build the JSON of runtime/inspect/. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A missing member reads as 0, false or "". */
static inline uint32_t member_number(const json_t *object, const char *key) {
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static inline bool member_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline const char *member_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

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
