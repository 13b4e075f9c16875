#include "cli/inspect/gather.h"

#include "io/json_members.h"
#include "io/quantity.h"
#include "runtime/inspect/variables.h"

enum { USUAL_FRAMES = 40, USUAL_OBJECTS = 24, USUAL_ELEMENTS = 16, USUAL_LINKS = 20 };
enum { MOST_ITEMS = 100000 }; /* with --all */

#define FAIL_WITH_NULL(error, ...) (g_set_error((error), TENPIN_ERROR, 0, __VA_ARGS__), NULL)

static uint32_t limit(const scene_t *scene, uint32_t usual) {
    return scene->options->all ? MOST_ITEMS : usual;
}

static bool subject_address(const scene_t *scene, vaddr_t *address) {
    uint64_t number = 0;
    bool is_number =
        quantity_parse(QUANTITY_NUMBER, scene->options->of, 0, UINT32_MAX, &number, NULL);
    *address = (vaddr_t)number;
    return is_number;
}

static json_t *variable_named(const scene_t *scene, const char *name) {
    g_autoptr(variable_path_t) path = variable_path_new(name);
    return path ? inspect_variable(scene->rt, path) : NULL;
}

static json_t *subject_variable(const scene_t *scene) {
    return variable_named(scene, scene->options->of);
}

static char *without_spaces(const char *text) {
    GString *copy = g_string_new(text);
    g_string_replace(copy, " ", "", 0);
    return g_string_free(copy, false);
}

/* Cuts a last (...) or <...> off a name. Returns false if it ends in neither. */
static bool cut_brackets(char *name) {
    if (!g_str_has_suffix(name, ")") && !g_str_has_suffix(name, ">"))
        return false;
    for (size_t at = strlen(name), depth = 0; at-- > 0;) {
        if (strchr(")>", name[at])) {
            depth++;
        } else if (strchr("(<", name[at]) && --depth == 0) {
            name[at] = '\0';
            return true;
        }
    }
    return false;
}

/* Whether `given` is the end of a dotted name, with or without its parameters and type arguments.
 */
static bool answers_to(const char *name, const char *given) {
    g_autofree char *spaced = g_strconcat(".", name, NULL);
    g_autofree char *full = without_spaces(spaced);
    g_autofree char *wanted = without_spaces(given);
    g_autofree char *tail = g_strconcat(*wanted == '.' ? "" : ".", wanted, NULL);
    while (!g_str_has_suffix(full, tail))
        if (!cut_brackets(full))
            return false;
    return true;
}

/* The types of that name, or for NULL the program's own. */
static json_t *types_named(const scene_t *scene, const char *wanted) {
    json_auto_t *all = inspect_types(scene->rt, !wanted && !scene->options->all);
    json_t *types = json_array();
    FOR_EACH (type, all) {
        g_autofree char *name =
            g_strconcat(text_at(type, "namespace"), ".", text_at(type, "name"), NULL);
        if (!wanted || answers_to(name, wanted))
            json_array_append(types, type);
    }
    return types;
}

/* If the subject starts as a path, says where that breaks off. */
static json_t *unknown_subject(const scene_t *scene, const char *what, GError **error) {
    const char *subject = scene->options->of;
    for (size_t end = strlen(subject); end-- > 0;) {
        g_autofree char *start = g_strndup(subject, end);
        json_auto_t *found = strchr(".[", subject[end]) ? variable_named(scene, start) : NULL;
        if (found)
            return FAIL_WITH_NULL(error, "--of %s: %s is %s%s%s, which has no %s", subject, start,
                                  text_at(found, "text"), if_has(found, "target_type", " -> "),
                                  text_at(found, "target_type"),
                                  subject + end + (subject[end] == '.'));
    }
    return FAIL_WITH_NULL(error, "--of %s: there is no %s at that point of the run",
                          scene->options->of, what);
}

/* The object that a variable refers to or lies in, or else that holds the address of --of; or 0. */
static vaddr_t subject_object(const scene_t *scene, const json_t *variable) {
    vaddr_t address = number_at(variable, has(variable, "target") ? "target" : "address");
    return variable || subject_address(scene, &address)
               ? inspect_object_containing(scene->rt, address)
               : 0;
}

json_t *gather_stack(const scene_t *scene, G_GNUC_UNUSED GError **error) {
    return inspect_threads(scene->rt, limit(scene, USUAL_FRAMES));
}

json_t *gather_heap(const scene_t *scene, G_GNUC_UNUSED GError **error) {
    return inspect_heap(scene->rt);
}

typedef struct {
    GArray *objects; /* vaddr_t */
    GHashTable *seen;
    uint32_t most;
} selection_t;

static void select_object(void *context, G_GNUC_UNUSED vaddr_t slot, vaddr_t object) {
    selection_t *selection = context;
    if (selection->objects->len <= selection->most &&
        g_hash_table_add(selection->seen, GUINT_TO_POINTER(object)))
        g_array_append_val(selection->objects, object);
}

/* What the program's variables lead to. The inside of a library object stays folded. */
static void select_reachable(const scene_t *scene, selection_t *selection) {
    json_auto_t *roots = inspect_roots(scene->rt);
    FOR_EACH (root, roots)
        if (has(root, "own"))
            select_object(selection, 0, number_at(root, "target"));
    for (guint i = 0; i < selection->objects->len; i++) {
        object_info_t info;
        if (inspect_object_at(scene->rt, g_array_index(selection->objects, vaddr_t, i), &info) &&
            (info.is_own || info.length || info.is_box || scene->options->all))
            inspect_each_reference(scene->rt, info.address, select_object, selection);
    }
}

static bool select_instances(const scene_t *scene, selection_t *selection) {
    json_auto_t *types = types_named(scene, scene->options->of);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    FOR_EACH (type, types)
        g_hash_table_add(wanted, GUINT_TO_POINTER(number_at(type, "address")));
    object_info_t info = {0};
    while (inspect_object_at(scene->rt, inspect_next_object(scene->rt, info.address), &info))
        if (g_hash_table_contains(wanted, GUINT_TO_POINTER(info.type_object)))
            select_object(selection, 0, info.address);
    return json_array_size(types) > 0;
}

static int compare_addresses(const void *left, const void *right) {
    vaddr_t a = *(const vaddr_t *)left;
    vaddr_t b = *(const vaddr_t *)right;
    return (a > b) - (a < b);
}

json_t *gather_object(const scene_t *scene, GError **error) {
    g_autoptr(GArray) objects = g_array_new(false, false, sizeof(vaddr_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    selection_t selection = {objects, seen, limit(scene, USUAL_OBJECTS)};
    json_t *variable = scene->options->of ? subject_variable(scene) : NULL;
    vaddr_t named = scene->options->of ? subject_object(scene, variable) : 0;
    if (named)
        select_object(&selection, 0, named);
    else if (!scene->options->of)
        select_reachable(scene, &selection);
    else if (!variable && !select_instances(scene, &selection))
        return unknown_subject(scene, "such variable, object or loaded type", error);

    bool has_more = objects->len > selection.most;
    g_array_sort(g_array_set_size(objects, objects->len - has_more), compare_addresses);
    json_t *list = json_array();
    for (guint i = 0; i < objects->len; i++)
        json_array_append_new(list, inspect_object(scene->rt, g_array_index(objects, vaddr_t, i),
                                                   limit(scene, USUAL_ELEMENTS)));
    return json_pack("{s:o*, s:o, s:o*}", "variable", variable, "objects", list, "more",
                     has_more ? json_true() : NULL);
}

json_t *gather_type(const scene_t *scene, GError **error) {
    json_auto_t *types = types_named(scene, scene->options->of);
    if (json_array_size(types) || !scene->options->of)
        return json_incref(types);
    vaddr_t address = 0;
    object_info_t info;
    json_auto_t *variable = subject_variable(scene);
    if (variable && !number_at(variable, "target"))
        return types_named(scene, text_at(variable, "type"));
    subject_address(scene, &address);
    if (inspect_object_at(scene->rt, variable ? number_at(variable, "target") : address, &info))
        address = info.type_object;
    json_t *type = inspect_type(scene->rt, address);
    return type ? json_pack("[o]", type)
                : unknown_subject(scene, "such variable or loaded type", error);
}

json_t *gather_statics(const scene_t *scene, GError **error) {
    json_auto_t *types = gather_type(scene, error);
    json_t *list = json_array();
    FOR_EACH (type, types)
        if (json_array_size(json_object_get(type, "statics")))
            json_array_append_new(list, json_pack("{s:s, s:O}", "type", text_at(type, "name"),
                                                  "statics", json_object_get(type, "statics")));
    return list;
}

json_t *gather_roots(const scene_t *scene, GError **error) {
    if (!scene->options->of)
        return json_pack("{s:o}", "roots", inspect_roots(scene->rt));
    json_auto_t *variable = subject_variable(scene);
    vaddr_t object = subject_object(scene, variable);
    if (!object && variable)
        return FAIL_WITH_NULL(error, "--of %s: it is %s, which leads to no object",
                              scene->options->of, text_at(variable, "text"));
    if (!object)
        return unknown_subject(scene, "such variable or object", error);
    json_t *path = inspect_path_to(scene->rt, object, limit(scene, USUAL_LINKS));
    path = path ? path : json_pack("{s:b}", "garbage", true);
    json_object_set_new(path, "object", json_integer(object));
    return path;
}

json_t *gather_locks(const scene_t *scene, G_GNUC_UNUSED GError **error) {
    return inspect_locks(scene->rt);
}

json_t *gather_map(const scene_t *scene, G_GNUC_UNUSED GError **error) {
    return inspect_map(scene->rt, scene->options->all);
}

json_t *gather_translate(const scene_t *scene, GError **error) {
    enum { USUAL_CELLS = 16 };
    vaddr_t address = 0;
    json_auto_t *variable = subject_variable(scene);
    if (variable)
        return inspect_translate(scene->rt, number_at(variable, "address"),
                                 MIN(number_at(variable, "size"), limit(scene, USUAL_CELLS)));
    if (!subject_address(scene, &address))
        return unknown_subject(scene, "such variable", error);
    return inspect_translate(scene->rt, address, sizeof(uint32_t));
}

/* It is filled in once the profile is over. */
json_t *gather_profile(G_GNUC_UNUSED const scene_t *scene, G_GNUC_UNUSED GError **error) {
    return json_null();
}

json_t *gather_il(const scene_t *scene, GError **error) {
    const char *of = scene->options->of;
    if (scene->options->at && !of)
        return json_pack("[o]", inspect_il(scene->rt, inspect_place(scene->rt).method));
    json_auto_t *methods = inspect_all_il(scene->rt);
    json_auto_t *chosen = json_array();
    FOR_EACH (method, methods)
        if (!of || answers_to(text_at(method, "method"), of))
            json_array_append(chosen, method);
    if (of && !json_array_size(chosen))
        return FAIL_WITH_NULL(error, "--of %s: the program has no such method", of);
    return json_incref(chosen);
}
