#include "runtime/types/dispatch.h"

#include "runtime/library/library.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"
#include "runtime/types/resolve.h"

static bool same_name_and_signature(runtime_t *rt, method_t *a, method_t *b) {
    return !strcmp(a->name, b->name) &&
           signatures_match(method_pattern(rt, a), method_pattern(rt, b));
}

static rows_t explicit_overrides(const type_t *type) {
    return type->definition ? metadata_find(type_metadata(type), METHOD_IMPL_CLASS, type->row)
                            : (rows_t){0, 0};
}

/* One side of a MethodImpl row. A MethodDef there means the method of this instantiation. */
static method_t *override_part(runtime_t *rt, type_t *type, column_t column, uint32_t row) {
    token_t token = metadata_value(type_metadata(type), column, row);
    method_t *method = resolve_method(rt, type->assembly, token, type_context(type));
    return method->owner == type->definition ? method_in(rt, method, type) : method;
}

/* Whether a MethodImpl row may declare `name`, told without resolving its signature. */
static bool override_is_named(const type_t *type, uint32_t row, const char *name) {
    const metadata_t *metadata = type_metadata(type);
    token_t token = metadata_value(metadata, METHOD_IMPL_DECLARATION, row);
    column_t column = token_table(token) == TABLE_METHOD ? METHOD_NAME : MEMBER_REF_NAME;
    return !strcmp(metadata_string(metadata, column, token_row(token)), name);
}

/* The nearest inherited virtual method that it overrides by name (II.10.3), or NULL. */
static method_t *overridden_method(runtime_t *rt, method_t *method) {
    if (method->flags & METHOD_NEW_SLOT)
        return NULL;
    for (type_t *base = type_base(rt, method->owner); base; base = type_base(rt, base)) {
        const method_list_t *methods = type_methods(rt, base);
        for (uint32_t i = methods->count; i-- > 0;) {
            method_t *candidate = &methods->items[i];
            if (method_is_virtual(candidate) && same_name_and_signature(rt, candidate, method))
                return candidate;
        }
    }
    return NULL;
}

/* Every slot that held the old method follows, as an explicit override may have spread it. */
static void override_slot(method_table_t *table, uint32_t slot, method_t *method) {
    const method_t *old = table->slots[slot];
    for (uint32_t i = 0; i < table->virtual_count; i++)
        if (table->slots[i] == old)
            table->slots[i] = method;
}

static void apply_explicit_overrides(runtime_t *rt, type_t *type, method_table_t *table) {
    rows_t rows = explicit_overrides(type);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        /* Nearly all name an interface's method, which is looked up when it is called. */
        uint32_t slot = 0;
        while (slot < table->virtual_count &&
               !override_is_named(type, row, table->slots[slot]->name))
            slot++;
        if (slot == table->virtual_count)
            continue;
        method_t *declared = override_part(rt, type, METHOD_IMPL_DECLARATION, row);
        if (method_is_virtual(declared) && type_derives_from(rt, type, declared->owner))
            override_slot(table, declared->slot, override_part(rt, type, METHOD_IMPL_BODY, row));
    }
}

const method_table_t *type_method_table(runtime_t *rt, type_t *type) {
    if (type->method_table)
        return type->method_table;
    const method_list_t *methods = type_methods(rt, type);
    const method_table_t *inherited =
        type_base(rt, type) ? type_method_table(rt, type->base) : NULL;
    method_table_t *table = RUNTIME_NEW(rt, method_table_t, 1);
    table->virtual_count = inherited ? inherited->virtual_count : 0;
    table->slots = RUNTIME_NEW(rt, method_t *, table->virtual_count + methods->count);
    if (inherited)
        memcpy(table->slots, inherited->slots, table->virtual_count * sizeof(method_t *));

    for (method_t *method = methods->items; method < methods->items + methods->count; method++) {
        if (!method_is_virtual(method))
            continue;
        const method_t *overridden = overridden_method(rt, method);
        method->slot = overridden ? overridden->slot : table->virtual_count++;
        if (overridden)
            override_slot(table, method->slot, method);
        table->slots[method->slot] = method;
    }
    if (!type_is_interface(type))
        apply_explicit_overrides(rt, type, table);
    table->count = table->virtual_count;
    for (method_t *method = methods->items; method < methods->items + methods->count; method++) {
        if (method_is_virtual(method))
            continue;
        method->slot = table->count++;
        table->slots[method->slot] = method;
    }
    return type->method_table = table;
}

uint32_t method_slot(runtime_t *rt, method_t *method) {
    type_method_table(rt, method->owner);
    return (method->definition ? method->definition : method)->slot;
}

static method_t *explicit_implementation(runtime_t *rt, type_t *type, const method_t *wanted) {
    rows_t rows = explicit_overrides(type);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (override_is_named(type, row, wanted->name) &&
            override_part(rt, type, METHOD_IMPL_DECLARATION, row) == wanted)
            return override_part(rt, type, METHOD_IMPL_BODY, row);
    return NULL;
}

static method_t *public_implementation(runtime_t *rt, type_t *type, method_t *wanted) {
    const method_list_t *methods = type_methods(rt, type);
    for (uint32_t i = methods->count; i-- > 0;) {
        method_t *method = &methods->items[i];
        if (method_is_virtual(method) && (method->flags & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC &&
            same_name_and_signature(rt, method, wanted))
            return method;
    }
    return NULL;
}

/* The most specific body that any of the type's interfaces gives the method. */
static method_t *default_implementation(runtime_t *rt, type_t *type, method_t *wanted) {
    method_t *best = wanted;
    const type_list_t *interfaces = type_interfaces(rt, type);
    for (uint32_t i = 0; i < interfaces->count; i++) {
        method_t *method = explicit_implementation(rt, interfaces->items[i], wanted);
        if (method && type_is_assignable(rt, method->owner, best->owner))
            best = method;
    }
    for (uint32_t i = 0; i < interfaces->count; i++)
        if (!type_is_assignable(rt, best->owner, interfaces->items[i]) &&
            explicit_implementation(rt, interfaces->items[i], wanted))
            raise_exception(
                rt, "System.Runtime.AmbiguousImplementationException",
                "Type '%s' inherits several bodies for %s, and none is the most specific.",
                type_name(rt, type), method_name(rt, wanted));
    return best;
}

/* The interface among those that `type` names that can serve as `wanted`: itself if it is there. */
static type_t *declared_match(runtime_t *rt, type_t *type, type_t *wanted) {
    const type_list_t *interfaces = type_declared_interfaces(rt, type);
    type_t *variant = NULL;
    for (uint32_t i = 0; i < interfaces->count; i++) {
        type_t *own = interfaces->items[i];
        if (own == wanted)
            return own;
        if (!variant && own->definition == wanted->definition &&
            type_is_assignable(rt, own, wanted))
            variant = own;
    }
    return variant;
}

/* II.12.2: the search starts at the most derived class that names the interface. */
static method_t *interface_implementation(runtime_t *rt, type_t *type, method_t *wanted) {
    type_t *declarer = type;
    type_t *interface = NULL;
    while (declarer && !(interface = declared_match(rt, declarer, wanted->owner)))
        declarer = type_base(rt, declarer);
    if (!interface)
        return NULL;
    wanted = method_in(rt, wanted, interface);
    for (; declarer; declarer = type_base(rt, declarer)) {
        method_t *method = explicit_implementation(rt, declarer, wanted);
        if (!method)
            method = public_implementation(rt, declarer, wanted);
        if (method && (!method_is_virtual(method) || !type_derives_from(rt, type, method->owner)))
            return method;
        if (method)
            return type_method_table(rt, type)->slots[method_slot(rt, method)];
    }
    return default_implementation(rt, type, wanted);
}

/* An interface or a Nullable is assignable to types whose slots it does not have. */
static method_t *slot_implementation(runtime_t *rt, type_t *type, method_t *method) {
    const method_table_t *table = type_method_table(rt, type);
    uint32_t slot = method_slot(rt, method);
    if (!method_is_virtual(method) || type_is_interface(type) || slot >= table->virtual_count)
        return NULL;
    return table->slots[slot];
}

/* Variance and covariant results put one reference in place of another. */
static bool are_passed_alike(const type_t *a, const type_t *b) {
    return a == b || (!a->is_value_type && !b->is_value_type);
}

/* A MethodImpl row may pair any two methods, and C calls the one with the other's arguments. */
static bool can_stand_in(runtime_t *rt, method_t *body, method_t *declared) {
    const signature_t *a = method_signature(rt, body);
    const signature_t *b = method_signature(rt, declared);
    if (a->has_this != b->has_this || a->is_vararg != b->is_vararg ||
        a->parameters->count != b->parameters->count || !are_passed_alike(a->result, b->result))
        return false;
    for (uint32_t i = 0; i < a->parameters->count; i++)
        if (!are_passed_alike(a->parameters->items[i], b->parameters->items[i]))
            return false;
    return true;
}

static method_t *search_override(runtime_t *rt, type_t *type, method_t *method) {
    if (!type_is_assignable(rt, type, method->owner))
        return NULL;
    method_t *found = NULL;
    if (!type_is_interface(method->owner))
        found = slot_implementation(rt, type, method);
    else if (type->element == ELEMENT_VECTOR && method->owner->arguments->count)
        return rt->library->vector_implementation(rt, method);
    else
        found = interface_implementation(rt, type, method);
    if (!found || method_arguments(rt, found)->count != method_arguments(rt, method)->count)
        return NULL;
    /* Only reflection asks about a generic method that has no arguments, and it calls nothing. */
    if (!method->definition && method_arguments(rt, method)->count)
        return found;
    if (method->definition)
        found = instantiate_method(rt, found, method->arguments);
    return can_stand_in(rt, found, method) ? found : NULL;
}

method_t *find_override(runtime_t *rt, type_t *type, method_t *method) {
    if (!(method->flags & METHOD_VIRTUAL))
        return method;
    memo_answer_t *found = runtime_memo(rt, type, method);
    if (!found->pointer)
        found->pointer = search_override(rt, type, method);
    return found->pointer;
}

method_t *dispatch_method(runtime_t *rt, type_t *type, method_t *method) {
    method_t *found = find_override(rt, type, method);
    if (!found || found->flags & METHOD_ABSTRACT)
        raise_exception(rt, "System.EntryPointNotFoundException",
                        "Type '%s' does not implement %s.", type_name(rt, type),
                        method_name(rt, method));
    return found;
}
