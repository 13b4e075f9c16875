/* inspect/json.c: short ways to build the reports. Names in metadata need not be UTF-8. */
#include "runtime/inspect/view.h"

json_t *valid_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void set_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new_nocheck(object, key, valid_text(text));
}

void set_format(json_t *object, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set_text(object, key, text);
}

void set_number(json_t *object, const char *key, int64_t number) {
    json_object_set_new_nocheck(object, key, json_integer(number));
}

void set_flag(json_t *object, const char *key, bool flag) {
    if (flag)
        json_object_set_new_nocheck(object, key, json_true());
}

json_t *add_list(json_t *object, const char *key) {
    json_t *list = json_array();
    json_object_set_new_nocheck(object, key, list);
    return list;
}

json_t *add_item(json_t *list) {
    json_t *item = json_object();
    json_array_append_new(list, item);
    return item;
}

typedef struct {
    json_int_t key;
    json_t *item;
} keyed_t;

static int compare_keys(const void *left, const void *right) {
    json_int_t a = ((const keyed_t *)left)->key;
    json_int_t b = ((const keyed_t *)right)->key;
    return (a > b) - (a < b);
}

void sort_by(json_t *list, const char *key, bool descending) {
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(keyed_t));
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_incref(json_array_get(list, i));
        json_int_t value = json_integer_value(json_object_get(item, key));
        g_array_append_vals(items, &(keyed_t){descending ? -value : value, item}, 1);
    }
    g_array_sort(items, compare_keys);
    for (guint i = 0; i < items->len; i++)
        json_array_set_new(list, i, g_array_index(items, keyed_t, i).item);
}
