#include "runtime/world/environment.h"

#include "runtime/base/scope.h"
#include "runtime/objects/text.h"
#include "runtime/threads/thread.h"

void environment_create(runtime_t *rt) {
    for (const char *const *setting = rt->options.environment; setting && *setting; setting++) {
        g_auto(GStrv) halves = g_strsplit(*setting, "=", 2);
        rt->variables = g_environ_setenv(rt->variables, halves[0], halves[1], true);
    }
}

void environment_destroy(runtime_t *rt) {
    g_strfreev(rt->variables);
}

const char *variable_or(runtime_t *rt, const char *name, const char *otherwise) {
    const char *value = name ? g_environ_getenv(rt->variables, name) : NULL;
    return value ? value : otherwise;
}

const char *temporary_folder(runtime_t *rt) {
    return variable_or(rt, "TMPDIR", "/tmp");
}

void environment_set(runtime_t *rt, const char *name, const char *value) {
    if (!strchr(name, '='))
        rt->variables = *value ? g_environ_setenv(rt->variables, name, value, true)
                               : g_environ_unsetenv(rt->variables, name);
}

vaddr_t environment_names(runtime_t *rt) {
    char **names = scope_own(rt, g_strdupv(rt->variables), (GDestroyNotify)g_strfreev);
    for (char **name = names; name && *name; name++)
        *strchr(*name, '=') = '\0';
    return string_vector(rt, (const char *const *)names);
}

vaddr_t command_line_words(runtime_t *rt) {
    char *name = scope_own(rt, g_path_get_basename(rt->options.assembly_path), g_free);
    GPtrArray *words = scope_own(rt, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(words,
                    scope_own(rt, g_build_filename(GUEST_PROGRAM_FOLDER, name, NULL), g_free));
    for (const char *const *word = rt->options.arguments; word && *word; word++)
        g_ptr_array_add(words, (char *)*word);
    g_ptr_array_add(words, NULL);
    return string_vector(rt, (const char *const *)words->pdata);
}

void store_random_bytes(runtime_t *rt, vaddr_t address, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        store_sized(rt, address + i, 1, seeded_random(rt));
}
