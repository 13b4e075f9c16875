/* types/loader.h: the assemblies of a runtime, and how names lead to their types. */
#pragma once
#include "runtime/memory/ranges.h"
#include "runtime/types/type.h"

struct assembly {
    const char *name;
    const char *path;     /* on the host, where the guest never sees it; NULL if it has no file */
    bool in_library;      /* part of the class library, not of the program */
    const char *location; /* see assembly_location() */
    GMappedFile *file;
    image_t image;
    vaddr_t base;              /* where the guest sees the file */
    type_t **types, **imports; /* by TypeDef and by TypeRef row */
    assembly_t **references;   /* by AssemblyRef row */
    GHashTable *rows_by_name;  /* a TypeDef row with that name */
    uint32_t *next_with_name;  /* by row: the next one with the same name */
};

typedef struct {
    void *name, *found;
} known_guess_t;

enum { KNOWN_GUESSES = 509 };

/* Shared by the files of types/. */
typedef struct loader {
    GPtrArray *assemblies;
    assembly_t *core, *program;
    const char *library; /* the host folder of the class library */
    const char *beside;  /* the program's folder */
    vaddr_t next_image;
    type_t *builtins[ELEMENT_METHOD_PARAMETER];
    GHashTable *lists, *constructed, *method_instances; /* sets, for identity */
    GHashTable *known_types, *known_fields, *known_methods;
    known_guess_t guesses[KNOWN_GUESSES]; /* see known.c */
    GPtrArray *stubs, *field_handles;
    GArray *static_roots;   /* vaddr_t: the references within structs of the loader heap */
    GArray *reported_roots; /* range_t: managed pointers in stack memory that no frame describes */
    vaddr_t heap_next;      /* in the loader heap */
    GArray *data_copies;    /* range_t: the writable sections that the loader heap holds */
    uint32_t type_handle_offset; /* in a System.Type; 0 until it is needed */
    uint32_t thread_statics;     /* how many there are */
    uint32_t depth;              /* see loader_enter() */
} loader_t;

void loader_create(runtime_t *rt);
void loader_destroy(runtime_t *rt);

/* Loads the core library and the program, or ends the run with the reason. */
void loader_start(runtime_t *rt);

/* Among those loaded, the references given, the program's folder and the library; or NULL. */
assembly_t *find_assembly(runtime_t *rt, const char *name);

/* Loads FOLDER/NAME.dll or .exe, if there is one; or NULL. */
assembly_t *load_from_folder(runtime_t *rt, const char *folder, const char *name, bool in_library);

/* Loads a part of the library that is built into Tenpin. The bytes must outlive the runtime. */
assembly_t *load_built_in(runtime_t *rt, const char *name, blob_t bytes);

/* Loads a copy of a file that image_open() accepts. */
assembly_t *load_assembly_bytes(runtime_t *rt, blob_t bytes);

/* Raises FileNotFoundException if it is nowhere. */
assembly_t *referenced_assembly(runtime_t *rt, assembly_t *assembly, uint32_t row);

/* A type that is not nested, following forwarders; or NULL. */
type_t *find_type(runtime_t *rt, assembly_t *assembly, const char *space, const char *name);
type_t *find_nested_type(runtime_t *rt, const type_t *outer, const char *name);

/* Where the guest sees these bytes of the assembly's file. */
static inline vaddr_t image_address(const assembly_t *assembly, blob_t bytes) {
    return assembly->base + (uint32_t)(bytes.data - assembly->image.file.data);
}

static inline const metadata_t *type_metadata(const type_t *type) {
    return &type->assembly->image.metadata;
}

/* Brackets a step that follows links in the metadata, which may be endless. Raising resets it. */
void loader_enter(runtime_t *rt, const type_t *type);
void loader_leave(runtime_t *rt);

_Noreturn void raise_bad_image(runtime_t *rt, const assembly_t *assembly, const char *what);

/* Parts of the core library, by name. One that is missing ends the run, as an unsupported library.
 *   known_type("System.Environment/SpecialFolder")
 *   known_field("System.String:Empty")
 *   known_method("System.String:Concat(string,string)"), spelt as by method_key() */
type_t *known_type(runtime_t *rt, const char *name);
field_t *known_field(runtime_t *rt, const char *name);
method_t *known_method(runtime_t *rt, const char *name);

static inline uint32_t known_offset(runtime_t *rt, const char *field) {
    return field_offset(rt, known_field(rt, field));
}
