#include "runtime/inspect/variables.h"

#include "runtime/inspect/view.h"

/* How far up the stack a watch looks for the variable that leads to an object. */
enum { WATCHED_FRAMES = 64 };

/* How many closures deep a captured variable may lie. */
enum { CAPTURE_HOPS = 3 };

struct variable_path {
    char **parts; /* names, and indexes as digits and commas */
    /* What has been learnt of one runtime, since a watch asks at every transfer. */
    GHashTable *variables; /* by body: the variable_t that has the first name, or NULL */
    const field_t *field;  /* the static that it starts with */
    guint field_parts;
    vaddr_t last_type;
};

#define TYPE_ARGUMENTS "(<(?:[^<>]++|(?-1))*>)"
#define NAME "[^\\W\\d]\\w*" TYPE_ARGUMENTS "?"
#define INDEXES "\\[\\d{1,9}(, ?\\d{1,9})*\\]"

variable_path_t *variable_path_new(const char *text) {
    if (!g_regex_match_simple("^" NAME "(\\." NAME "|" INDEXES ")*$", text, G_REGEX_DOLLAR_ENDONLY,
                              0))
        return NULL;
    variable_path_t *path = g_new0(variable_path_t, 1);
    g_autoptr(GString) flat = g_string_new(text);
    g_string_replace(flat, "]", "", 0);
    g_string_replace(flat, " ", "", 0);
    path->parts = g_strsplit_set(flat->str, ".[", 0);
    path->variables = g_hash_table_new(NULL, NULL);
    return path;
}

void variable_path_free(variable_path_t *path) {
    if (!path)
        return;
    g_strfreev(path->parts);
    g_hash_table_unref(path->variables);
    g_free(path);
}

static const location_t NOWHERE;

static location_t field_within(runtime_t *rt, const type_t *type, vaddr_t base, const char *name) {
    for (; type && type->layout; type = type->is_value_type ? NULL : type->base) {
        for (uint32_t i = 0; i < type->fields->count; i++) {
            const field_t *field = &type->fields->items[i];
            const char *spelt = field->name[0] == '<' ? field_name(rt, field) : field->name;
            if (is_instance_field(field) && !strcmp(spelt, name))
                return (location_t){field->type, base + field->offset};
        }
    }
    return NOWHERE;
}

/* One index counts in row order. Otherwise there is one for each dimension. */
static uint64_t element_number(runtime_t *rt, const object_info_t *info, const char *indexes) {
    if (!strchr(indexes, ','))
        return g_ascii_strtoull(indexes, NULL, 10);
    g_auto(GStrv) each = g_strsplit(indexes, ",", 0);
    if (info->type->element != ELEMENT_ARRAY || g_strv_length(each) != info->type->rank)
        return UINT64_MAX;
    uint64_t number = 0;
    for (uint32_t i = 0; each[i]; i++) {
        dimension_t dimension = dimension_of(rt, info, i);
        uint32_t index = (uint32_t)g_ascii_strtoull(each[i], NULL, 10) - dimension.lower_bound;
        if (index >= dimension.length)
            return UINT64_MAX;
        number = number * dimension.length + index;
    }
    return number;
}

static location_t member_of(runtime_t *rt, location_t at, const char *name) {
    if (at.type->element == ELEMENT_BYREF || at.type->element == ELEMENT_POINTER)
        at = (location_t){at.type->inner, peek_word(rt, at.address)};
    if (at.type->is_value_type)
        return field_within(rt, at.type, at.address, name);
    object_info_t info;
    if (!inspect_object_at(rt, peek_word(rt, at.address), &info) || !info.type)
        return NOWHERE;
    if (!g_ascii_isdigit(*name))
        return field_within(rt, info.type, info.address + info.type->data_offset, name);
    uint64_t index = element_number(rt, &info, name);
    location_t element = object_contents(&info);
    element.address += (uint32_t)index * info.type->element_size;
    return index < info.length ? element : NOWHERE;
}

static location_t follow(runtime_t *rt, location_t at, char *const *parts) {
    for (; at.type && *parts; parts++)
        at = member_of(rt, at, *parts);
    return at;
}

static const variable_t *named_variable(runtime_t *rt, variable_path_t *path, const body_t *body) {
    void *found = NULL;
    if (g_hash_table_lookup_extended(path->variables, body, NULL, &found))
        return found;
    for (uint32_t i = 0; !found && i < body->argument_count; i++)
        if (!g_strcmp0(argument_name(body, i), path->parts[0]))
            found = (void *)&body->arguments[i];
    for (uint32_t i = 0; !found && i < body->local_count; i++)
        if (!g_strcmp0(local_name(rt, body, i, 0), path->parts[0]))
            found = (void *)&body->locals[i];
    g_hash_table_insert(path->variables, (void *)body, found);
    return found;
}

static location_t in_frame_at(const variable_t *variable, vaddr_t fp) {
    return (location_t){variable->type, fp + (uint32_t)variable->offset};
}

/* A variable that a lambda captures is a field of an object of the compiler's. */
static bool is_closure(const type_t *type) {
    return type->definition && type->name[0] == '<';
}

/* A field of `this`. In a lambda or an iterator, also one of the objects that it has captured. */
static location_t member_in_reach(runtime_t *rt, location_t self, const char *name, unsigned hops) {
    location_t at = member_of(rt, self, name);
    const type_t *type = self.type->element == ELEMENT_BYREF ? self.type->inner : self.type;
    for (uint32_t i = 0;
         !at.type && hops && is_closure(type) && type->layout && i < type->fields->count; i++) {
        const field_t *field = &type->fields->items[i];
        if (!is_instance_field(field) ||
            !(is_closure(field->type) || g_str_has_suffix(field->name, "this")))
            continue;
        location_t captured = member_of(rt, self, field_name(rt, field));
        at = captured.type ? member_in_reach(rt, captured, name, hops - 1) : NOWHERE;
    }
    return at;
}

/* The variable that the path starts with. */
static location_t find_in_frame(runtime_t *rt, variable_path_t *path, const body_t *body,
                                vaddr_t fp, uint32_t il_offset) {
    const char *name = path->parts[0];
    const variable_t *variable = named_variable(rt, path, body);
    /* Blocks side by side may each have a local of that name. */
    const method_symbols_t *symbols = variable ? method_symbols(rt, body->method) : NULL;
    for (uint32_t i = 0; symbols && i < symbols->local_count; i++) {
        const local_name_t *local = &symbols->locals[i];
        if (il_offset >= local->start && il_offset < local->end &&
            local->index < body->local_count && !strcmp(local->name, name))
            variable = &body->locals[local->index];
    }
    location_t at = variable ? in_frame_at(variable, fp) : NOWHERE;
    for (uint32_t i = 0; !at.type && i < body->local_count; i++)
        if (body->locals && is_closure(body->locals[i].type))
            at = member_of(rt, in_frame_at(&body->locals[i], fp), name);
    if (!at.type && body->method->signature->has_this && body->arguments)
        at = member_in_reach(rt, in_frame_at(&body->arguments[0], fp), name, CAPTURE_HOPS);
    return at;
}

static location_t find_in(runtime_t *rt, variable_path_t *path, const frame_t *frame) {
    if (!frame->body->is_own)
        return NOWHERE;
    return find_in_frame(rt, path, frame->body, frame->registers[REGISTER_FP],
                         frame_il_offset(frame));
}

/* Name, Type.Name or Outer.Type.Name, where the types may have their arguments. */
static void consider_static(runtime_t *rt, variable_path_t *path, const field_t *field) {
    g_autoptr(GString) full = g_string_new(NULL);
    g_string_printf(full, ".%s.%s", inspect_type_name(rt, field->owner), field_name(rt, field));
    g_autoptr(GRegex) arguments = g_regex_new(TYPE_ARGUMENTS, 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(arguments, full->str, -1, 0, "", 0, NULL);
    g_string_replace(full, " ", "", 0);
    g_string_replace(full, "]", "", 0);
    g_strdelimit(full->str, "[", '.'); /* as the path was split */
    g_autoptr(GString) given = g_string_new(NULL);
    for (guint i = 0; !path->field && path->parts[i]; i++) {
        g_string_append_printf(given, ".%s", path->parts[i]);
        if (g_str_has_suffix(full->str, given->str) ||
            (bare && g_str_has_suffix(bare, given->str))) {
            path->field = field;
            path->field_parts = i + 1;
        }
    }
}

static location_t find_static(runtime_t *rt, variable_path_t *path) {
    for (vaddr_t at = 0; !path->field && (at = inspect_next_type(rt, path->last_type, false));) {
        const type_t *type = type_at_or_null(rt, at);
        bool is_own = type_is_own(type) && type->fields;
        for (uint32_t i = 0; is_own && i < type->fields->count; i++) {
            const field_t *field = &type->fields->items[i];
            if (is_stored_static(field))
                consider_static(rt, path, field);
        }
        path->last_type = at;
    }
    const field_t *field = path->field;
    if (!field || !field->address)
        return NOWHERE;
    return follow(rt, (location_t){field->type, field->address}, path->parts + path->field_parts);
}

static location_t find_in_thread(runtime_t *rt, variable_path_t *path, const thread_t *thread,
                                 uint32_t frames) {
    location_t at = NOWHERE;
    for (const frame_t *frame = thread ? thread->frame : NULL; frame && !at.type && frames--;
         frame = frame->caller)
        at = find_in(rt, path, frame);
    return at;
}

json_t *inspect_variable(runtime_t *rt, variable_path_t *path) {
    location_t at = find_in_thread(rt, path, rt->thread, UINT32_MAX);
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; !at.type && i < threads->len; i++)
        at = find_in_thread(rt, path, threads->pdata[i], UINT32_MAX);
    at = at.type ? follow(rt, at, path->parts + 1) : find_static(rt, path);
    return at.type ? describe_value(rt, path->parts[g_strv_length(path->parts) - 1], at) : NULL;
}

/* A caller writes the arguments before its callee has a frame. */
static location_t find_in_callee(runtime_t *rt, variable_path_t *path, const frame_t *caller) {
    const ir_op_t *op = caller->op;
    const body_t *body = op->opcode == IR_CALL ? op->method->body : NULL;
    if (op->opcode == IR_CALL_INDIRECT)
        body = body_at_entry(rt, caller->registers[op->b]);
    if (!body || !body->is_own)
        return NOWHERE;
    vaddr_t fp = caller->registers[REGISTER_SP] - shape_arguments(body->shape) * WORD_BYTES -
                 FRAME_ARGUMENTS;
    return find_in_frame(rt, path, body, fp, 0);
}

static bool overlaps(runtime_t *rt, location_t at, vaddr_t address, uint32_t size) {
    return at.type &&
           (address - at.address < type_size(rt, at.type) || at.address - address < size);
}

static bool leads_to(runtime_t *rt, const variable_path_t *path, location_t variable,
                     vaddr_t address, uint32_t size) {
    return overlaps(rt, follow(rt, variable, path->parts + 1), address, size);
}

bool variable_is_touched(runtime_t *rt, variable_path_t *path, vaddr_t address, uint32_t size) {
    const thread_t *thread = rt->thread;
    const frame_t *frame = thread ? thread->frame : NULL;
    if (frame && range_holds((range_t){thread->stack_limit, thread->stack_top}, address)) {
        if (address < frame->registers[REGISTER_SP])
            return leads_to(rt, path, find_in_callee(rt, path, frame), address, size);
        const frame_t *holder = frame;
        while (holder && !(has_guest_frame(holder) && address < frame_end(holder)))
            holder = holder->caller;
        return (holder && leads_to(rt, path, find_in(rt, path, holder), address, size)) ||
               (holder != frame && leads_to(rt, path, find_in(rt, path, frame), address, size));
    }
    /* While objects move, references lead nowhere. */
    if (!rt->collecting &&
        leads_to(rt, path, find_in_thread(rt, path, thread, WATCHED_FRAMES), address, size))
        return true;
    return overlaps(rt, find_static(rt, path), address, size);
}
