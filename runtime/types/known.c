/* types/known.c: finds the parts of the core library that the runtime names. */
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

/* Natives ask for the same literals over and over, so a name's address picks a guess that spares
 * hashing it. No name is of two kinds. */
static void *recall(runtime_t *rt, GHashTable *table, const char *name) {
    known_guess_t *guess = &rt->loader->guesses[(uintptr_t)name / 8 % KNOWN_GUESSES];
    if (guess->name && !strcmp(guess->name, name))
        return guess->found;
    return g_hash_table_lookup_extended(table, name, &guess->name, &guess->found) ? guess->found
                                                                                  : NULL;
}

static void *remember(runtime_t *rt, GHashTable *table, const char *name, void *found) {
    if (!found)
        runtime_stop(rt, RUNTIME_FAILED, "the class library is not supported: %s has no %s",
                     rt->loader->core->path, name);
    g_hash_table_insert(table, (char *)runtime_keep(rt, g_strdup(name)), found);
    return found;
}

/* The type that `name` names up to `end`. */
static type_t *known_prefix(runtime_t *rt, const char *name, const char *end) {
    return known_type(rt, runtime_keep(rt, g_strndup(name, (size_t)(end - name))));
}

type_t *known_type(runtime_t *rt, const char *name) {
    type_t *type = recall(rt, rt->loader->known_types, name);
    if (type)
        return type;
    const char *slash = strrchr(name, '/');
    const char *dot = strrchr(name, '.');
    if (slash)
        type = find_nested_type(rt, known_prefix(rt, name, slash), slash + 1);
    else if (dot)
        type = find_type(rt, rt->loader->core,
                         runtime_keep(rt, g_strndup(name, (size_t)(dot - name))), dot + 1);
    else
        type = find_type(rt, rt->loader->core, "", name);
    return remember(rt, rt->loader->known_types, name, type);
}

field_t *known_field(runtime_t *rt, const char *name) {
    field_t *field = recall(rt, rt->loader->known_fields, name);
    if (field)
        return field;
    const char *colon = strchr(name, ':');
    field = find_field(rt, known_prefix(rt, name, colon), colon + 1);
    return remember(rt, rt->loader->known_fields, name, field);
}

method_t *known_method(runtime_t *rt, const char *name) {
    method_t *method = recall(rt, rt->loader->known_methods, name);
    if (method)
        return method;
    const char *colon = strchr(name, ':');
    const method_list_t *methods = type_methods(rt, known_prefix(rt, name, colon));
    for (uint32_t i = 0; i < methods->count && !method; i++) {
        method_t *candidate = &methods->items[i];
        if (g_str_has_prefix(colon + 1, candidate->name) &&
            !strcmp(method_key(rt, candidate), name))
            method = candidate;
    }
    return remember(rt, rt->loader->known_methods, name, method);
}
