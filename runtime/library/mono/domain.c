/* mono/domain.c: System.AppDomain, of which a program has one, and its events. */
#include "runtime/compile/delegate.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/natives/native.h"
#include "runtime/world/environment.h"

#define DOMAIN "System.AppDomain:"
#define SETUP "System.AppDomainSetup:"
#define CONTEXT "System.Runtime.Remoting.Contexts.Context"

/* The object in the static at *slot. Both are made on first use, which may collect garbage. */
static vaddr_t only_instance(runtime_t *rt, vaddr_t *slot, const char *class_name) {
    if (!*slot)
        *slot = keep_in_static(rt, new_object(rt, known_type(rt, class_name)));
    return load_word(rt, *slot);
}

vaddr_t current_domain(runtime_t *rt) {
    return only_instance(rt, &mono_state(rt)->domain, "System.AppDomain");
}

static vaddr_t handlers_of(runtime_t *rt, const char *event) {
    return mono_state(rt)->domain ? get_field(rt, current_domain(rt), event) : 0;
}

/* Whatever its handlers throw is dropped. */
static void raise_event(runtime_t *rt, const char *event, const char *delegate, vaddr_t details) {
    word_t arguments[] = {handlers_of(rt, event), current_domain(rt), details};
    try_invoke(rt, delegate_invoke_method(rt, known_type(rt, delegate)), arguments, NULL);
}

bool raise_unhandled_event(runtime_t *rt, vaddr_t exception) {
    if (!handlers_of(rt, "System.AppDomain:UnhandledException"))
        return false;
    raise_event(rt, "System.AppDomain:UnhandledException", "System.UnhandledExceptionEventHandler",
                construct(rt, "System.UnhandledExceptionEventArgs:.ctor(object,bool)",
                          (word_t[]){exception, true}));
    return true;
}

void raise_exit_event(runtime_t *rt) {
    if (handlers_of(rt, "System.AppDomain:ProcessExit"))
        raise_event(rt, "System.AppDomain:ProcessExit", "System.EventHandler",
                    new_object(rt, known_type(rt, "System.EventArgs")));
}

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
    vaddr_t *slot = &mono_state(rt)->domain_setup;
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
    vaddr_t slot = GPOINTER_TO_UINT(g_hash_table_lookup(mono_state(rt)->domain_data, name));
    return slot ? load_word(rt, slot) : 0;
}

NATIVE(set_data) {
    const char *name = string_to_utf8(rt, non_null(rt, args[1], "name"));
    GHashTable *data = mono_state(rt)->domain_data;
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
    return only_instance(rt, &mono_state(rt)->context, CONTEXT);
}

/* The first that is offered stays. */
NATIVE(process_guid) {
    vaddr_t *slot = &mono_state(rt)->process_guid;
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
