/* types/ancestry.c: bases, interfaces, and which casts they allow. */
#include "runtime/base/scope.h"
#include "runtime/types/loader.h"
#include "runtime/types/resolve.h"

const type_list_t *parameter_constraints(runtime_t *rt, type_t *parameter) {
    if (!type_is_parameter(parameter) || !parameter->row)
        return type_list(rt, NULL, 0);
    const metadata_t *metadata = type_metadata(parameter);
    generic_context_t context = parameter->owner_type ? type_context(parameter->owner_type)
                                                      : method_context(rt, parameter->owner_method);
    rows_t rows = metadata_find(metadata, GENERIC_CONSTRAINT_OWNER, parameter->row);
    type_t **types = RUNTIME_NEW(rt, type_t *, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++)
        types[row - rows.first] =
            resolve_type(rt, parameter->assembly,
                         metadata_value(metadata, GENERIC_CONSTRAINT_TYPE, row), context);
    return type_list(rt, types, rows.end - rows.first);
}

static type_t *declared_base(runtime_t *rt, type_t *type) {
    if (type_is_array(type))
        return known_type(rt, "System.Array");
    if (type_is_parameter(type)) {
        const type_list_t *constraints = parameter_constraints(rt, type);
        for (uint32_t i = 0; i < constraints->count; i++)
            if (!type_is_interface(constraints->items[i]))
                return constraints->items[i];
        return builtin_type(rt, ELEMENT_OBJECT);
    }
    if (!type->definition || type_is_interface(type))
        return NULL;
    token_t base = metadata_value(type_metadata(type), TYPE_DEF_EXTENDS, type->row);
    if (!token_row(base))
        return NULL;
    type_t *resolved = resolve_type(rt, type->assembly, base, type_context(type));
    if (!resolved->definition || resolved->is_value_type || type_is_interface(resolved) ||
        resolved->element == ELEMENT_STRING)
        raise_exception(rt, "System.TypeLoadException", "Type '%s' has a base that cannot be one.",
                        type->name);
    return resolved;
}

type_t *type_base(runtime_t *rt, type_t *type) {
    if (type->has_base)
        return type->base;
    loader_enter(rt, type);
    type_t *base = declared_base(rt, type);
    /* Following the chain now means that no later walk along it can be endless. */
    if (base)
        type_base(rt, base);
    loader_leave(rt);
    type->has_base = true;
    return type->base = base;
}

static void add_all(GPtrArray *set, const type_list_t *types) {
    for (uint32_t i = 0; i < types->count; i++)
        if (!g_ptr_array_find(set, types->items[i], NULL))
            g_ptr_array_add(set, types->items[i]);
}

static void add_interface(runtime_t *rt, GPtrArray *set, type_t *interface) {
    if (!type_is_interface(interface))
        return;
    add_all(set, type_list(rt, &interface, 1));
    add_all(set, type_interfaces(rt, interface));
}

static void add_declared_interfaces(runtime_t *rt, GPtrArray *set, type_t *type) {
    if (type->element == ELEMENT_VECTOR && type->inner->element != ELEMENT_POINTER) {
        static const char *const LISTS[] = {"System.Collections.Generic.IList`1",
                                            "System.Collections.Generic.IReadOnlyList`1"};
        const type_list_t *inner = type_list(rt, &type->inner, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++)
            add_interface(rt, set, instantiate_type(rt, known_type(rt, LISTS[i]), inner));
    } else if (type_is_parameter(type)) {
        const type_list_t *constraints = parameter_constraints(rt, type);
        for (uint32_t i = 0; i < constraints->count; i++)
            add_interface(rt, set, constraints->items[i]);
    } else if (type->definition) {
        const metadata_t *metadata = type_metadata(type);
        rows_t rows = metadata_find(metadata, INTERFACE_IMPL_CLASS, type->row);
        for (uint32_t row = rows.first; row < rows.end; row++) {
            token_t token = metadata_value(metadata, INTERFACE_IMPL_INTERFACE, row);
            add_interface(rt, set, resolve_type(rt, type->assembly, token, type_context(type)));
        }
    }
}

static const type_list_t *gather_interfaces(runtime_t *rt, type_t *type, type_t *base) {
    scope_t scope = scope_open(rt);
    GPtrArray *set = scope_own(rt, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    loader_enter(rt, type);
    if (base)
        add_all(set, type_interfaces(rt, base));
    add_declared_interfaces(rt, set, type);
    loader_leave(rt);
    const type_list_t *interfaces = type_list(rt, (type_t **)set->pdata, set->len);
    scope_close(rt, scope);
    return interfaces;
}

const type_list_t *type_declared_interfaces(runtime_t *rt, type_t *type) {
    return gather_interfaces(rt, type, NULL);
}

const type_list_t *type_interfaces(runtime_t *rt, type_t *type) {
    if (!type->interfaces)
        type->interfaces = gather_interfaces(rt, type, type_base(rt, type));
    return type->interfaces;
}

bool type_derives_from(runtime_t *rt, type_t *type, const type_t *base) {
    while (type && type != base)
        type = type_base(rt, type);
    return type != NULL;
}

bool type_is_delegate(runtime_t *rt, type_t *type) {
    const type_t *base = type_base(rt, type);
    return base && type_is_core(rt, base, "System", "MulticastDelegate");
}

static bool holds_reference(const type_t *type) {
    enum { REFERENCE_CONSTRAINT = 4 };
    if (type_is_parameter(type))
        return type->flags & REFERENCE_CONSTRAINT;
    return !type->is_value_type && type->element != ELEMENT_POINTER &&
           type->element != ELEMENT_BYREF;
}

/* The reduced type of I.8.7: an integer's sign does not matter. */
static type_t *reduced_type(runtime_t *rt, type_t *type) {
    type = underlying_type(rt, type);
    bool is_unsigned = type->element == ELEMENT_U1 || type->element == ELEMENT_U2 ||
                       type->element == ELEMENT_U4 || type->element == ELEMENT_U8 ||
                       type->element == ELEMENT_U;
    return is_unsigned ? builtin_type(rt, type->element - 1) : type;
}

bool element_is_assignable(runtime_t *rt, type_t *from, type_t *to) {
    if (holds_reference(from))
        return type_is_assignable(rt, from, to);
    return reduced_type(rt, from) == reduced_type(rt, to);
}

static bool varies_to(runtime_t *rt, type_t *from, type_t *to) {
    if (from == to)
        return true;
    if (!from->definition || from->definition != to->definition)
        return false;
    for (uint32_t i = 0; i < from->arguments->count; i++) {
        type_t *have = from->arguments->items[i];
        type_t *want = to->arguments->items[i];
        uint32_t variance = from->definition->arguments->items[i]->flags;
        if (have == want)
            continue;
        type_t *narrow = variance & GENERIC_COVARIANT ? have : want;
        type_t *wide = variance & GENERIC_COVARIANT ? want : have;
        if (!(variance & (GENERIC_COVARIANT | GENERIC_CONTRAVARIANT)) || !holds_reference(narrow))
            return false;
        loader_enter(rt, from);
        bool fits = type_is_assignable(rt, narrow, wide);
        loader_leave(rt);
        if (!fits)
            return false;
    }
    return true;
}

static bool implements(runtime_t *rt, type_t *type, type_t *interface) {
    const type_list_t *interfaces = type_interfaces(rt, type);
    for (uint32_t i = 0; i < interfaces->count; i++) {
        type_t *own = interfaces->items[i];
        if (varies_to(rt, own, interface))
            return true;
        /* A vector is an IList<T> for every T that its elements can stand for. */
        if (type->element == ELEMENT_VECTOR && own->definition == interface->definition &&
            interface->arguments->count == 1 &&
            element_is_assignable(rt, type->inner, interface->arguments->items[0]))
            return true;
    }
    return false;
}

bool type_is_assignable(runtime_t *rt, type_t *from, type_t *to) {
    if (varies_to(rt, from, to))
        return true;
    if (type_is_interface(to))
        return implements(rt, from, to);
    if (type_is_array(to))
        return from->element == to->element && from->rank == to->rank &&
               element_is_assignable(rt, from->inner, to->inner);
    if (to->element == ELEMENT_OBJECT && type_is_interface(from))
        return true;
    return type_derives_from(rt, from, to) || nullable_inner(rt, to) == from;
}
