/* natives/domain.c: System.AppDomain, of which a program has one. */
#include "runtime/execute/domain.h"

#include "runtime/natives/native.h"

#define DOMAIN "System.AppDomain:"
#define SETUP "System.AppDomainSetup:"
#define CONTEXT "System.Runtime.Remoting.Contexts.Context"

static const char *program_file(const runtime_t *rt) {
    return metadata_string(&rt->loader->program->image.metadata, MODULE_NAME, 1);
}

NATIVE(get_domain) {
    return current_domain(rt);
}

NATIVE(get_friendly_name) {
    return string_from_c(rt, program_file(rt));
}

static void set_text(runtime_t *rt, vaddr_t slot, const char *field, const char *text) {
    vaddr_t string = string_from_c(rt, text);
    set_field(rt, load_word(rt, slot), field, string);
}

NATIVE(get_setup) {
    vaddr_t *slot = &rt->domain.setup;
    if (!*slot) {
        only_instance(rt, slot, "System.AppDomainSetup");
        char *settings = g_strconcat(GUEST_PROGRAM_FOLDER "/", program_file(rt), ".config", NULL);
        set_text(rt, *slot, SETUP "configuration_file", scope_own(rt, settings, g_free));
        set_text(rt, *slot, SETUP "application_base", GUEST_PROGRAM_FOLDER "/");
    }
    return load_word(rt, *slot);
}

NATIVE(get_data) {
    const char *name = string_to_utf8(rt, non_null(rt, args[1], "name"));
    if (!strcmp(name, "APPBASE"))
        return get_field(rt, get_setup(rt, args, method), SETUP "application_base");
    if (!strcmp(name, "APP_CONFIG_FILE"))
        return get_field(rt, get_setup(rt, args, method), SETUP "configuration_file");
    vaddr_t slot = GPOINTER_TO_UINT(g_hash_table_lookup(rt->domain.data, name));
    return slot ? load_word(rt, slot) : 0;
}

NATIVE(set_data) {
    const char *name = string_to_utf8(rt, non_null(rt, args[1], "name"));
    GHashTable *data = rt->domain.data;
    vaddr_t slot = GPOINTER_TO_UINT(g_hash_table_lookup(data, name));
    if (slot) {
        store_reference(rt, slot, args[2]);
    } else {
        slot = keep_in_static(rt, args[2]);
        g_hash_table_insert(data, g_strdup(name), GUINT_TO_POINTER(slot));
    }
    return 0;
}

NATIVE(get_context) {
    return only_instance(rt, &rt->domain.context, CONTEXT);
}

/* The first that is offered stays. */
NATIVE(process_guid) {
    vaddr_t *slot = &rt->domain.process_guid;
    if (!*slot)
        *slot = keep_in_static(rt, args[0]);
    return load_word(rt, *slot);
}

NATIVE(refuse_domain) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "A program on Tenpin has only one AppDomain.");
}

const native_t DOMAIN_NATIVES[] = {
    {CONTEXT ":ReleaseContext(" CONTEXT ")", native_zero},
    {DOMAIN "GetData(string)", get_data},
    {DOMAIN "InternalGetContext()", get_context},
    {DOMAIN "InternalGetDefaultContext()", get_context},
    {DOMAIN "InternalGetProcessGuid(string)", process_guid},
    {DOMAIN "InternalIsFinalizingForUnload(int)", native_zero},
    {DOMAIN "InternalUnload(int)", refuse_domain},
    {DOMAIN "SetData(string,object)", set_data},
    {DOMAIN "createDomain(string,System.AppDomainSetup)", refuse_domain},
    {DOMAIN "getCurDomain()", get_domain},
    {DOMAIN "getFriendlyName()", get_friendly_name},
    {DOMAIN "getRootDomain()", get_domain},
    {DOMAIN "getSetup()", get_setup},
    {"System.Runtime.Remoting.RemotingServices:IsTransparentProxy(object)", native_zero},
    {"System.Threading.Thread:GetDomainID()", native_zero},
    {0},
};
