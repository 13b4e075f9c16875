/* reflection/reflection.h: the objects of System.Reflection, and what the natives here share.
 * Each object is made once and kept for good. Whatever returns one may collect garbage. */
#pragma once
#include "runtime/compile/source.h"
#include "runtime/natives/native.h"

/* ---- Filling objects whose parts are made after them. The object is passed by its root, because
 * making the value may move it. ---- */

/* A root of the open scope that holds a new array, whose element type is named. */
vaddr_t *new_rooted_array(runtime_t *rt, const char *element, uint32_t length);

static inline void set_element(runtime_t *rt, const vaddr_t *array, uint32_t index, vaddr_t item) {
    store_reference(rt, vector_word(*array, index), item);
}

/* A root of the open scope that holds a new object, on which no constructor has run. */
vaddr_t *new_rooted(runtime_t *rt, const char *type);

/* A word-sized field, as for set_field(). */
static inline void set_rooted(runtime_t *rt, const vaddr_t *object, const char *field,
                              word_t value) {
    set_field(rt, *object, field, value);
}

/* Through an `out` argument. */
static inline void set_out(runtime_t *rt, const vaddr_t *address, vaddr_t object) {
    store_reference(rt, *address, object);
}

/* ---- Objects (objects.c) ---- */

/* `reflected` is the type through which the member was found; NULL means its owner. */
vaddr_t reflect_method(runtime_t *rt, method_t *method, type_t *reflected);
vaddr_t reflect_field(runtime_t *rt, field_t *field, type_t *reflected);
vaddr_t reflect_assembly(runtime_t *rt, assembly_t *assembly);
vaddr_t reflect_module(runtime_t *rt, assembly_t *assembly);

method_t *reflected_method(runtime_t *rt, vaddr_t object);
method_t *method_at_handle(runtime_t *rt, word_t handle);
field_t *reflected_field(runtime_t *rt, vaddr_t object);
assembly_t *reflected_assembly(runtime_t *rt, vaddr_t object);

/* An assembly's and its module's handle is the address of its image. */
assembly_t *assembly_at_handle(runtime_t *rt, word_t handle);

_Noreturn void raise_invalid_handle(runtime_t *rt);

/* The static that keeps the object for a pair of host things. It holds null until it is set. */
vaddr_t reflection_slot(runtime_t *rt, const void *subject, const void *detail);

static inline bool is_a(runtime_t *rt, vaddr_t object, const char *type) {
    return is_instance(rt, object, known_type(rt, type));
}

/* An instance's or a type's. */
static inline bool is_any_constructor(const method_t *method) {
    return method_is_constructor(method) || !strcmp(method->name, ".cctor");
}

/* A byte[] with a copy of that part of the assembly's file. */
vaddr_t reflect_bytes(runtime_t *rt, const assembly_t *assembly, blob_t bytes);

/* A Type[] and back. `element` is the array's element type, such as System.Type. */
vaddr_t reflect_types(runtime_t *rt, const type_list_t *types, const char *element);
const type_list_t *reflected_types(runtime_t *rt, vaddr_t array);

/* The library's GPtrArray, in unmanaged memory, of the words in `handles`. */
vaddr_t export_handles(runtime_t *rt, const GArray *handles);

/* The value of a Constant row for a field, a parameter or a property, as an object. `type` makes it
 * an enum's. Returns false if there is no such row. */
bool reflect_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type,
                      vaddr_t *value);

/* The assembly and token of a Type, MemberInfo, ParameterInfo, Module or Assembly. The row is 0
 * where the metadata has none. */
typedef struct {
    assembly_t *assembly;
    token_t token;
} provider_t;

provider_t provider_of(runtime_t *rt, vaddr_t object);

/* The MetadataToken of the first argument. */
native_fn native_metadata_token;

/* ---- Tokens (modules.c) ---- */

/* The type, field or method of a token. Asking again costs no memory. */
il_operand_t resolve_member(runtime_t *rt, assembly_t *assembly, token_t token,
                            generic_context_t context);

/* ---- Properties and events (properties.c) ---- */

/* An event's accessors are add, remove and raise. */
enum { ACCESSOR_GET, ACCESSOR_SET, ACCESSOR_RAISE, ACCESSOR_COUNT };

/* A property or an event. */
typedef struct {
    type_t *owner;
    token_t token;
    const char *name;
    word_t handle;
    method_t *accessors[ACCESSOR_COUNT]; /* any may be NULL */
} association_t;

typedef struct {
    uint32_t count;
    association_t *items;
} association_list_t;

/* The declared ones, of TABLE_PROPERTY or TABLE_EVENT. */
const association_list_t *type_associations(runtime_t *rt, type_t *type, table_t table);
vaddr_t reflect_association(runtime_t *rt, const association_t *member, type_t *reflected);

/* From a RuntimePropertyInfo or a RuntimeEventInfo; NULL from any other object. */
const association_t *reflected_association(runtime_t *rt, vaddr_t object);

/* ---- Values (fields.c, calls.c). `target`, `value` and `objects` are roots. ---- */

/* As box_at(), but a pointer becomes a System.Reflection.Pointer. */
vaddr_t reflect_value_at(runtime_t *rt, type_t *type, vaddr_t address);

/* The words of an object as a value of the type, which the open scope owns and does not root. */
word_t *unreflect_value(runtime_t *rt, vaddr_t object, type_t *type);

/* Makes the target what a member of `owner` expects: the box of a T becomes a Nullable<T>'s. */
void adapt_target(runtime_t *rt, type_t *owner, vaddr_t *target);

void set_field_value(runtime_t *rt, field_t *field, vaddr_t *target, const vaddr_t *value);

/* Calls a method, virtually, with an object[] or null, and boxes its result. */
vaddr_t call_with_objects(runtime_t *rt, method_t *callee, vaddr_t *target, const vaddr_t *objects);
vaddr_t construct_with_objects(runtime_t *rt, method_t *constructor, const vaddr_t *objects);

/* ---- Parameters and signatures (parameters.c) ---- */

provider_t parameter_provider(runtime_t *rt, vaddr_t parameter);

/* The MarshalAsAttribute of a Field or Param token, or null. */
vaddr_t reflect_marshalling(runtime_t *rt, assembly_t *assembly, token_t parent);

/* A Type[] of the optional or required modifiers in a field's, method's or property's signature,
 * for a parameter counted from 1, or with 0 for the member's own type or result. */
vaddr_t reflect_modifiers(runtime_t *rt, assembly_t *assembly, blob_t signature,
                          generic_context_t context, uint32_t sequence, bool optional);

/* ---- Finding things by name (lookup.c, loading.c) ---- */

typedef struct {
    assembly_t *assembly; /* where a name without an assembly is looked for first */
    bool only_there;      /* and not in the core library too */
    bool ignores_case, must_exist;
} lookup_t;

/* From a name as Type.GetType takes it; NULL if there is none. May run the program's handlers. */
type_t *lookup_type(runtime_t *rt, const char *text, lookup_t lookup);

/* From a display name, likewise. */
assembly_t *lookup_assembly(runtime_t *rt, const char *display_name);

/* Calls a method of AppDomain.CurrentDomain that takes a name first and returns an assembly that
 * the program's handlers offer, or NULL. */
assembly_t *ask_program(runtime_t *rt, const char *method, const char *name);

/* The name of the assembly's file, and its whole path as the guest sees it. */
const char *assembly_file_name(const assembly_t *assembly);
const char *assembly_location(runtime_t *rt, assembly_t *assembly);

/* ---- Assembly names (assembly_names.c) ---- */

/* Its display name, which lasts as long as the runtime. */
const char *assembly_full_name(runtime_t *rt, const assembly_t *assembly);

/* The simple name in a display name, which the open scope owns; NULL if it is malformed. */
const char *simple_assembly_name(runtime_t *rt, const char *display_name);

/* Fills the library's MonoAssemblyName at the address, from the Assembly row. */
void export_assembly_name(runtime_t *rt, const image_t *image, vaddr_t address);

/* ---- Type names (names.c) ---- */

typedef enum {
    NAME_SIMPLE,    /* Type.Name */
    NAME_DISPLAY,   /* Type.ToString() */
    NAME_FULL,      /* Type.FullName */
    NAME_QUALIFIED, /* Type.AssemblyQualifiedName */
} name_style_t;

/* The open scope owns it. */
const char *reflection_name(runtime_t *rt, type_t *type, name_style_t style);

/* ---- Types (types.c, constraints.c) ---- */

/* Whether it is a `ref struct`, which must never be boxed. */
bool is_stack_only(const type_t *type);

/* A generic definition, or an instantiation. */
static inline bool is_generic_type(const type_t *type) {
    return type->definition && type->arguments->count;
}

/* Whether the arguments meet the constraints on a generic definition's parameters. */
bool satisfies_constraints(runtime_t *rt, const type_list_t *parameters, generic_context_t context,
                           const type_list_t *arguments);

/* As instantiate_type(), but raises ArgumentException unless they do. */
type_t *instantiate_checked(runtime_t *rt, type_t *type, const type_list_t *arguments);

/* dynamic.c: what DynamicMethod has made so far. */
void emitted_create(runtime_t *rt);
void emitted_destroy(runtime_t *rt);
