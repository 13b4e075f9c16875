/* mono/properties.c: PropertyInfo and EventInfo. */
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/parameters.h"

#define PROPERTY_INFO "System.Reflection.RuntimePropertyInfo"
#define EVENT_INFO "System.Reflection.RuntimeEventInfo"

typedef struct {
    const char *class_name, *class_field, *handle_field;
} kind_t;

static const kind_t PROPERTIES = {PROPERTY_INFO, PROPERTY_INFO ":klass", PROPERTY_INFO ":prop"};
static const kind_t EVENTS = {EVENT_INFO, EVENT_INFO ":klass", EVENT_INFO ":handle"};

static const kind_t *kind_of(table_t table) {
    return table == TABLE_PROPERTY ? &PROPERTIES : &EVENTS;
}

vaddr_t reflect_association(runtime_t *rt, const association_t *member, type_t *reflected) {
    const kind_t *kind = kind_of(token_table(member->token));
    reflected = reflected ? reflected : member->owner;
    vaddr_t slot = reflection_slot(rt, member, reflected);
    if (!load_word(rt, slot)) {
        vaddr_t object = new_object(rt, known_type(rt, kind->class_name));
        set_field(rt, object, kind->class_field, type_object(rt, reflected));
        set_field(rt, object, kind->handle_field, member->handle);
        store_reference(rt, slot, object);
    }
    return load_word(rt, slot);
}

static const association_t *member_of(runtime_t *rt, vaddr_t object, const kind_t *kind) {
    return association_at(rt, get_field(rt, object, kind->handle_field));
}

const association_t *reflected_association(runtime_t *rt, vaddr_t object) {
    const type_t *type = object_type(rt, object);
    if (type == known_type(rt, PROPERTY_INFO))
        return member_of(rt, object, &PROPERTIES);
    return type == known_type(rt, EVENT_INFO) ? member_of(rt, object, &EVENTS) : NULL;
}

NATIVE(from_handle) {
    return reflect_association(rt, association_at(rt, args[0]),
                               args[1] ? type_at(rt, args[1]) : NULL);
}

static vaddr_t reflect_accessor(runtime_t *rt, method_t *accessor, type_t *reflected) {
    return accessor ? reflect_method(rt, accessor, reflected) : 0;
}

/* A derived type does not see a base's private accessor. */
static vaddr_t reflect_if_visible(runtime_t *rt, method_t *accessor, type_t *reflected) {
    bool is_hidden = accessor && accessor->owner != reflected &&
                     (accessor->flags & MEMBER_ACCESS_MASK) == MEMBER_PRIVATE;
    return is_hidden ? 0 : reflect_accessor(rt, accessor, reflected);
}

#define PROPERTY "System.Reflection.MonoPropertyInfo:"

NATIVE(get_property_info) {
    enum { FLAGS = 1, GET = 2, SET = 4, REFLECTED = 8, DECLARING = 0x10, NAME = 0x20 };
    const association_t *property = member_of(rt, args[0], &PROPERTIES);
    type_t *reflected = type_at(rt, get_field(rt, args[0], PROPERTIES.class_field));
    const vaddr_t *info = &args[1];
    if (args[2] & FLAGS)
        set_rooted(rt, info, PROPERTY "attrs",
                   metadata_value(type_metadata(property->owner), PROPERTY_FLAGS,
                                  token_row(property->token)));
    if (args[2] & GET)
        set_rooted(rt, info, PROPERTY "get_method",
                   reflect_if_visible(rt, property->accessors[ACCESSOR_GET], reflected));
    if (args[2] & SET)
        set_rooted(rt, info, PROPERTY "set_method",
                   reflect_if_visible(rt, property->accessors[ACCESSOR_SET], reflected));
    if (args[2] & REFLECTED)
        set_rooted(rt, info, PROPERTY "parent", reflect_type(rt, reflected));
    if (args[2] & DECLARING)
        set_rooted(rt, info, PROPERTY "declaring_type", reflect_type(rt, property->owner));
    if (args[2] & NAME)
        set_rooted(rt, info, PROPERTY "name", string_from_c(rt, property->name));
    return 0;
}

NATIVE(get_property_constant) {
    const association_t *property = member_of(rt, args[0], &PROPERTIES);
    return required_constant(rt, property->owner->assembly, property->token,
                             builtin_type(rt, ELEMENT_OBJECT));
}

NATIVE(get_property_modifiers) {
    const association_t *property = member_of(rt, args[0], &PROPERTIES);
    blob_t signature = metadata_blob(type_metadata(property->owner), PROPERTY_SIGNATURE,
                                     token_row(property->token));
    return reflect_modifiers(rt, property->owner->assembly, signature,
                             type_context(property->owner), 0, args[1]);
}

#define EVENT "System.Reflection.MonoEventInfo:"

NATIVE(get_event_info) {
    static const char *const ACCESSORS[] = {EVENT "add_method", EVENT "remove_method",
                                            EVENT "raise_method"};
    const association_t *event = member_of(rt, args[0], &EVENTS);
    type_t *reflected = type_at(rt, get_field(rt, args[0], EVENTS.class_field));
    const vaddr_t *info = &args[1];
    set_rooted(rt, info, EVENT "declaring_type", reflect_type(rt, event->owner));
    set_rooted(rt, info, EVENT "reflected_type", reflect_type(rt, reflected));
    set_rooted(rt, info, EVENT "name", string_from_c(rt, event->name));
    set_rooted(rt, info, EVENT "attrs",
               metadata_value(type_metadata(event->owner), EVENT_FLAGS, token_row(event->token)));
    for (int i = 0; i < ACCESSOR_COUNT; i++)
        set_rooted(rt, info, ACCESSORS[i], reflect_accessor(rt, event->accessors[i], reflected));
    const GArray *others = accessors_of(rt, event, ROLE_OTHER);
    const vaddr_t *array = new_rooted_array(rt, "System.Reflection.MethodInfo", others->len);
    for (guint i = 0; i < others->len; i++)
        set_element(rt, array, i, reflect_method(rt, g_array_index(others, method_t *, i), NULL));
    set_rooted(rt, info, EVENT "other_methods", *array);
    return 0;
}

const native_t PROPERTY_NATIVES[] = {
    {"System.Reflection.EventInfo:internal_from_handle_type(intptr,intptr)", from_handle},
    {EVENT_INFO ":get_event_info(" EVENT_INFO ",System.Reflection.MonoEventInfo&)", get_event_info},
    {EVENT_INFO ":get_metadata_token(" EVENT_INFO ")", native_metadata_token},
    {PROPERTY_INFO ":GetTypeModifiers(" PROPERTY_INFO ",bool)", get_property_modifiers},
    {PROPERTY_INFO ":get_default_value(" PROPERTY_INFO ")", get_property_constant},
    {PROPERTY_INFO ":get_metadata_token(" PROPERTY_INFO ")", native_metadata_token},
    {PROPERTY_INFO ":get_property_info(" PROPERTY_INFO
                   ",System.Reflection.MonoPropertyInfo&,System.Reflection.PInfo)",
     get_property_info},
    {PROPERTY_INFO ":internal_from_handle_type(intptr,intptr)", from_handle},
    {0},
};
