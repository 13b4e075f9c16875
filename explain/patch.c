#include "explain/patch.h"

#include <stdio.h>

/* Takes over `change`, which may be NULL. */
static void add_change(json_t **patch, const char *key, json_t *change) {
    if (!change)
        return;
    if (!*patch)
        *patch = json_object();
    json_object_set_new_nocheck(*patch, key, change);
}

static json_t *patch_object(json_t *old, json_t *new) {
    json_t *patch = NULL;
    const char *key;
    json_t *member;
    size_t kept = 0;
    json_object_foreach(new, key, member) {
        json_t *before = json_object_get(old, key);
        kept += before != NULL;
        add_change(&patch, key, patch_between(before, member));
    }
    if (kept == json_object_size(old))
        return patch;
    json_object_foreach(old, key, member) {
        if (!json_object_get(new, key))
            add_change(&patch, key, json_null());
    }
    return patch;
}

static json_t *patch_array(json_t *old, json_t *new) {
    json_t *patch = NULL;
    size_t length = json_array_size(new);
    for (size_t i = 0; i < length; i++) {
        json_t *change = patch_between(json_array_get(old, i), json_array_get(new, i));
        char key[24];
        if (change && snprintf(key, sizeof key, "%zu", i) > 0)
            add_change(&patch, key, change);
    }
    if (length != json_array_size(old))
        add_change(&patch, "length", json_integer((json_int_t)length));
    return patch;
}

json_t *patch_between(json_t *old, json_t *new) {
    if (old == new)
        return NULL;
    if (json_is_object(old) && json_is_object(new))
        return patch_object(old, new);
    if (json_is_array(old) && json_is_array(new))
        return patch_array(old, new);
    return json_equal(old, new) ? NULL : json_incref(new);
}
