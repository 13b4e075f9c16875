/* reflection/loading.h: Assembly.Load and its kin. A file is read as the program would read it, so
 * the same folders are open to both. */
#pragma once
#include "runtime/types/loader.h"

/* The name of the assembly's file, and its whole path as the guest sees it. */
const char *assembly_file_name(const assembly_t *assembly);
const char *assembly_location(runtime_t *rt, assembly_t *assembly);

/* From a display name; NULL if there is none. May run the program's handlers. */
assembly_t *lookup_assembly(runtime_t *rt, const char *display_name);

/* The image in a byte[], copied to memory that the open scope owns. */
const image_t *read_image(runtime_t *rt, vaddr_t array);

/* The same from a file, whose path is a string. */
const image_t *read_image_file(runtime_t *rt, vaddr_t path);

/* The assembly with that location, or NULL. */
assembly_t *assembly_loaded_at(runtime_t *rt, const char *location);

/* The same file is loaded only once, however it is reached. */
assembly_t *load_image(runtime_t *rt, const image_t *image, const char *location);

/* From a path, which is a root that holds a string. */
assembly_t *load_image_file(runtime_t *rt, const vaddr_t *path);

/* A string with the URL of a location. */
vaddr_t reflect_code_base(runtime_t *rt, const char *location, bool is_escaped);
