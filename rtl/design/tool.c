#include "rtl/design/tool.h"

const char *tool_setting(const char *name, const char *otherwise) {
    const char *value = g_getenv(name);
    return value && *value ? value : otherwise;
}

GStrvBuilder *tool_command(const char *program, const char *const *arguments) {
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, program);
    g_strv_builder_addv(command, (const char **)arguments);
    return command;
}

void tool_add_joined(GStrvBuilder *command, const char *first, const char *second) {
    g_autofree char *argument = g_strconcat(first, second, NULL);
    g_strv_builder_add(command, argument);
}

char *tool_run(const char *folder, GStrvBuilder *command, GError **error) {
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_strv_builder_unref(command);
    g_autofree char *found = g_find_program_in_path(argv[0]);
    if (!found) {
        g_set_error(error, TENPIN_ERROR, 0, "building the RTL needs %s, which is not installed",
                    argv[0]);
        return NULL;
    }
    g_free(argv[0]);
    argv[0] = g_canonicalize_filename(found, NULL);

    g_autofree char *out = NULL, *err = NULL;
    int status;
    if (!g_spawn_sync(folder, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, error))
        return NULL;
    if (g_spawn_check_wait_status(status, NULL))
        return g_strdup(g_strchomp(out));
    g_set_error(error, TENPIN_ERROR, 0, "%s could not build the RTL:\n%s", found, g_strchomp(err));
    return NULL;
}
