/* types/type.h: types, fields, methods and signatures, as the host describes them.
 *
 * Each exists once, so pointers compare for identity. A type starts as little more than its name,
 * and its accessors work out the rest on first use. Any of them may raise TypeLoadException or
 * BadImageFormatException; none runs managed code or collects garbage. */
#pragma once
#include "runtime/base/state.h"
#include "runtime/metadata/image.h"

/* How a value lies in memory. On the evaluation stack the small integers widen to STORAGE_I4. */
typedef enum {
    STORAGE_VOID,
    STORAGE_I1,
    STORAGE_U1,
    STORAGE_I2,
    STORAGE_U2,
    STORAGE_I4, /* also native int and unmanaged pointers */
    STORAGE_I8,
    STORAGE_R4,
    STORAGE_R8,
    STORAGE_REFERENCE,
    STORAGE_INTERIOR, /* a managed pointer */
    STORAGE_STRUCT,
} storage_t;

typedef struct {
    uint32_t count;
    type_t *items[];
} type_list_t;

/* What !n and !!n stand for. Without method arguments, !!n is a placeholder that has only its
 * position, so that the signatures of two generic methods can be compared. */
typedef struct {
    const type_list_t *type_arguments, *method_arguments;
} generic_context_t;

typedef struct {
    bool has_this, is_vararg;
    uint32_t generic_count;
    type_t *result;
    const type_list_t *parameters;
    const type_list_t *extras; /* what a vararg call site adds; otherwise empty */
} signature_t;

/* Its parameters, and `this` if it has one. */
static inline uint32_t signature_arity(const signature_t *signature) {
    return signature->has_this + signature->parameters->count;
}

/* A word that the collector must see: its offset, with these flags in the low bits. */
typedef int32_t pointer_slot_t;
enum { SLOT_INTERIOR = 1, SLOT_PINNED = 2, SLOT_FLAGS = 3 };

typedef struct {
    uint32_t count;
    const pointer_slot_t *slots;
} pointer_map_t;

/* Offsets count from the reference in a class, and from the first byte in a value type. */
typedef struct {
    uint32_t size; /* of a value, or where a class's fields end */
    uint32_t alignment;
    pointer_map_t pointers;
} layout_t;

struct field {
    type_t *owner;
    const char *name;
    uint32_t row;
    uint16_t flags;
    bool is_thread_static; /* set with the type object */
    type_t *type;          /* see field_type() */
    uint32_t offset;       /* see field_offset(); for a thread static, its index in each thread */
    vaddr_t address;       /* see static_address() */
    word_t handle;         /* see field_handle() */
};

struct method {
    type_t *owner;
    const char *name;
    uint32_t row; /* 0 for a method that the runtime supplies */
    uint16_t flags, impl_flags;
    method_t *definition;           /* the generic method that this instantiates, or NULL */
    const type_list_t *arguments;   /* see method_arguments() */
    const signature_t *signature;   /* see method_signature() */
    const signature_t *pattern;     /* see method_pattern() */
    uint32_t slot;                  /* its place in the method table; see method_slot() */
    vaddr_t stub;                   /* see method_stub() */
    vaddr_t own_slot;               /* see dispatch_slot() */
    const struct il_source *source; /* its IL, where that is in no image */
    body_t *body;                   /* NULL until its first call */
    vaddr_t code_address;           /* that of its body, or 0 */
    body_t *entry_body;             /* how the host calls it */
    method_t *thunk, *multicast;    /* see virtual_thunk() and multicast_thunk() */
    const struct binding *binding;  /* see method_binding() */
};

typedef struct {
    uint32_t count;
    field_t *items;
} field_list_t;

typedef struct {
    uint32_t count;
    method_t *items;
} method_list_t;

/* Inherited virtual slots, then new virtual ones, then one for each other declared method. */
typedef struct {
    uint32_t virtual_count, count;
    method_t **slots;
} method_table_t;

enum { MAX_RANK = 32 }; /* of an array */

typedef enum { INIT_PENDING, INIT_RUNNING, INIT_DONE, INIT_FAILED } init_state_t;

struct type {
    /* A built-in type's own element; otherwise CLASS or VALUE_TYPE, for instantiations too. */
    element_t element;
    bool is_value_type, is_enum;
    bool is_open;   /* it is, or contains, a generic parameter */
    uint16_t depth; /* how deeply it nests other types */

    /* Defined types and their instantiations; generic parameters have a name and a row too. */
    assembly_t *assembly;
    uint32_t row, flags;
    const char *space, *name;
    type_t *definition;           /* itself, unless it is an instantiation */
    const type_list_t *arguments; /* a generic definition has its own parameters here */

    /* Arrays, pointers and byrefs. */
    type_t *inner;
    uint32_t rank;

    /* Generic parameters. A placeholder has no owner. */
    uint32_t position;
    type_t *owner_type;
    method_t *owner_method;

    /* Worked out on first use; read them through their accessors. */
    bool has_base;
    type_t *base;
    const type_list_t *interfaces;
    const field_list_t *fields;
    const method_list_t *methods;
    const layout_t *layout;
    const method_table_t *method_table;
    type_t *vector;   /* see vector_type() */
    method_t *invoke; /* see delegate_invoke_method() */

    /* Set by type_object(). An instance takes base_size + length * element_size bytes. */
    vaddr_t object;
    uint32_t base_size, element_size;
    uint32_t data_offset;   /* of the first element, from the reference */
    pointer_map_t pointers; /* of an instance from its reference, or of one element */
    bool has_finalizer, holds_ephemerons;
    type_t *first_derived, *next_derived; /* those with type objects */
    vaddr_t reflection_slot;              /* the static that holds its System.Type, or 0 */

    init_state_t init_state;
    thread_t *initializer;
    vaddr_t init_failure_slot;
};

/* ---- Identity (type.c) ---- */

const type_list_t *type_list(runtime_t *rt, type_t *const *items, uint32_t count);
type_t *defined_type(runtime_t *rt, assembly_t *assembly, uint32_t row);
type_t *builtin_type(runtime_t *rt, element_t element);
type_t *instantiate_type(runtime_t *rt, type_t *definition, const type_list_t *arguments);
type_t *vector_type(runtime_t *rt, type_t *inner); /* one dimension, from zero */
type_t *array_type(runtime_t *rt, type_t *inner, uint32_t rank);
type_t *pointer_type(runtime_t *rt, type_t *inner);
type_t *byref_type(runtime_t *rt, type_t *inner);
type_t *placeholder_type(runtime_t *rt, uint32_t position);

/* The parameters that a TypeDef or a MethodDef declares. One of the two owners is NULL. */
const type_list_t *declared_parameters(runtime_t *rt, type_t *type, method_t *method);

/* bool, char, the integers and the floats. */
static inline bool is_primitive(const type_t *type) {
    return (type->element >= ELEMENT_BOOLEAN && type->element <= ELEMENT_R8) ||
           type->element == ELEMENT_I || type->element == ELEMENT_U;
}

static inline bool type_is_array(const type_t *type) {
    return type->element == ELEMENT_VECTOR || type->element == ELEMENT_ARRAY;
}

static inline bool type_is_parameter(const type_t *type) {
    return type->element == ELEMENT_TYPE_PARAMETER || type->element == ELEMENT_METHOD_PARAMETER;
}

static inline bool type_is_interface(const type_t *type) {
    return type->definition && type->flags & TYPE_INTERFACE;
}

static inline generic_context_t type_context(const type_t *type) {
    return (generic_context_t){.type_arguments = type->arguments};
}

/* Whether it is, or instantiates, the core library's type of that namespace and name. */
bool type_is_core(const runtime_t *rt, const type_t *type, const char *space, const char *name);

/* T for Nullable<T>, and NULL for any other type. */
type_t *nullable_inner(const runtime_t *rt, const type_t *type);

/* The generic definition or plain type that it is nested in, or NULL. */
type_t *type_enclosing(runtime_t *rt, const type_t *type);

/* ---- Ancestry (ancestry.c) ---- */

type_t *type_base(runtime_t *rt, type_t *type); /* NULL for Object, interfaces and pointers */

/* Those that the type itself names, with all that they extend. */
const type_list_t *type_declared_interfaces(runtime_t *rt, type_t *type);

/* Those and its bases'. */
const type_list_t *type_interfaces(runtime_t *rt, type_t *type);

bool type_derives_from(runtime_t *rt, type_t *type, const type_t *base); /* or is it */
bool type_is_delegate(runtime_t *rt, type_t *type);

/* Whether an object of type `from` may be cast to `to`, with variance (ECMA-335 I.8.7). */
bool type_is_assignable(runtime_t *rt, type_t *from, type_t *to);

/* The same for array elements, where int, uint and their enums stand for one another. */
bool element_is_assignable(runtime_t *rt, type_t *from, type_t *to);

/* The types that a generic parameter is constrained to. */
const type_list_t *parameter_constraints(runtime_t *rt, type_t *parameter);

/* ---- Members (members.c) ---- */

const field_list_t *type_fields(runtime_t *rt, type_t *type);       /* declared ones */
const method_list_t *type_methods(runtime_t *rt, type_t *type);     /* declared ones */
field_t *find_field(runtime_t *rt, type_t *type, const char *name); /* or in a base; or NULL */

/* The first declared method with that name and, unless it is -1, that many parameters; or NULL. */
method_t *find_method(runtime_t *rt, type_t *type, const char *name, int parameter_count);

/* The two differ for the few IntPtr fields of the library that the collector must follow. */
type_t *field_type(runtime_t *rt, field_t *field);
type_t *declared_field_type(runtime_t *rt, const field_t *field);

const signature_t *method_signature(runtime_t *rt, method_t *method);

/* Its signature with placeholders for its own generic parameters. */
const signature_t *method_pattern(runtime_t *rt, method_t *method);

/* Its generic arguments; its own parameters if it is a definition; otherwise empty. */
const type_list_t *method_arguments(runtime_t *rt, method_t *method);
generic_context_t method_context(runtime_t *rt, method_t *method);
method_t *instantiate_method(runtime_t *rt, method_t *definition, const type_list_t *arguments);

/* The same member in another instantiation of its owner, without method arguments. */
method_t *method_in(runtime_t *rt, const method_t *method, type_t *owner);
field_t *field_in(runtime_t *rt, const field_t *field, type_t *owner);

/* The type of `this`: a byref for a value type. */
type_t *method_this_type(runtime_t *rt, const method_t *method);

static inline bool is_instance_field(const field_t *field) {
    return !(field->flags & MEMBER_STATIC);
}

static inline bool method_is_static(const method_t *method) {
    return method->flags & MEMBER_STATIC;
}

/* A static method of an interface may have the flag too, but has no slot to override. */
static inline bool method_is_virtual(const method_t *method) {
    return method->flags & METHOD_VIRTUAL && !method_is_static(method);
}

/* [MethodImpl(MethodImplOptions.Synchronized)], which a value has no lock for. */
static inline bool method_is_synchronized(const method_t *method) {
    return method->impl_flags & METHOD_SYNCHRONIZED &&
           (method_is_static(method) || !method->owner->is_value_type);
}

static inline bool method_is_constructor(const method_t *method) {
    return !strcmp(method->name, ".ctor");
}

/* ---- Layout (layout.c) ---- */

const layout_t *type_layout(runtime_t *rt, type_t *type);
storage_t type_storage(runtime_t *rt, type_t *type);
uint32_t type_size(runtime_t *rt, type_t *type); /* as a variable or an element */
uint32_t type_alignment(runtime_t *rt, type_t *type);
pointer_map_t value_pointers(runtime_t *rt, type_t *type); /* likewise */
uint32_t field_offset(runtime_t *rt, field_t *field);

/* An enum's integer type; any other type itself. */
type_t *underlying_type(runtime_t *rt, type_t *type);

static inline uint32_t type_words(runtime_t *rt, type_t *type) {
    return words_for(type_size(rt, type));
}

method_t *static_constructor(runtime_t *rt, type_t *type); /* or NULL */

/* Whether it has a static constructor that has yet to run to its end. */
bool needs_initializing(runtime_t *rt, type_t *type);
