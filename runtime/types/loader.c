#include "runtime/types/loader.h"

#include <errno.h>
#include <sys/stat.h>

#include "runtime/base/host_room.h"
#include "runtime/library/library.h"
#include "runtime/memory/ranges.h"

#define TOO_MANY_IMAGES "the program's assemblies together are over the limit of 60MB"

enum { IMAGE_ALIGNMENT = 0x10000, MAX_LOADER_DEPTH = 1000 };

void loader_destroy(runtime_t *rt) {
    loader_t *loader = rt->loader;
    GHashTable *tables[] = {loader->lists,       loader->constructed,  loader->method_instances,
                            loader->known_types, loader->known_fields, loader->known_methods};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_clear_pointer(&tables[i], g_hash_table_unref);
    for (guint i = 0; i < loader->assemblies->len; i++) {
        assembly_t *assembly = loader->assemblies->pdata[i];
        process_release(rt->process, assembly->base);
        g_clear_pointer(&assembly->file, g_mapped_file_unref);
        g_clear_pointer(&assembly->rows_by_name, g_hash_table_unref);
    }
    g_ptr_array_unref(loader->assemblies);
    g_ptr_array_unref(loader->stubs);
    g_array_unref(loader->static_roots);
    g_array_unref(loader->reported_roots);
    g_array_unref(loader->data_copies);
    g_ptr_array_unref(loader->field_handles);
}

void loader_create(runtime_t *rt) {
    rt->loader = RUNTIME_NEW(rt, loader_t, 1);
    *rt->loader = (loader_t){
        .assemblies = g_ptr_array_new(),
        .library = runtime_keep(rt, rt->library->find_folder(rt->options.library_path)),
        .next_image = IMAGE_BASE,
        .known_types = g_hash_table_new(g_str_hash, g_str_equal),
        .known_fields = g_hash_table_new(g_str_hash, g_str_equal),
        .known_methods = g_hash_table_new(g_str_hash, g_str_equal),
        .stubs = g_ptr_array_new(),
        .field_handles = g_ptr_array_new(),
        .static_roots = g_array_new(false, false, sizeof(vaddr_t)),
        .reported_roots = g_array_new(false, false, sizeof(range_t)),
        .data_copies = g_array_new(false, false, sizeof(range_t)),
        .heap_next = LOADER_BASE,
    };
}

static bool has_addresses_for(const loader_t *loader, uint64_t image_bytes) {
    return image_bytes <= STUB_BASE - loader->next_image;
}

/* Returns NULL, or why the file cannot be used. */
static const char *open_image(runtime_t *rt, assembly_t *assembly) {
    struct stat status;
    if (stat(assembly->path, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (!has_addresses_for(rt->loader, (uint64_t)status.st_size))
        return TOO_MANY_IMAGES;
    need_host_room(rt, (size_t)status.st_size);
    g_autoptr(GError) error = NULL;
    assembly->file = g_mapped_file_new(assembly->path, false, &error);
    if (!assembly->file)
        return runtime_keep(rt, g_strdup(error->message));
    blob_t bytes = {(const uint8_t *)g_mapped_file_get_contents(assembly->file),
                    (uint32_t)g_mapped_file_get_length(assembly->file), false};
    const char *problem = image_open(&assembly->image, bytes);
    if (problem)
        g_mapped_file_unref(assembly->file);
    return problem;
}

static assembly_t *map_assembly(runtime_t *rt, assembly_t *assembly) {
    loader_t *loader = rt->loader;
    assembly->base = loader->next_image;
    g_ptr_array_add(loader->assemblies, assembly);

    const metadata_t *metadata = &assembly->image.metadata;
    assembly->name = metadata_string(metadata, ASSEMBLY_NAME, 1);
    assembly->types = RUNTIME_NEW(rt, type_t *, metadata_rows(metadata, TABLE_TYPE_DEF) + 1);
    assembly->imports = RUNTIME_NEW(rt, type_t *, metadata_rows(metadata, TABLE_TYPE_REF) + 1);
    assembly->references =
        RUNTIME_NEW(rt, assembly_t *, metadata_rows(metadata, TABLE_ASSEMBLY_REF) + 1);

    blob_t file = assembly->image.file;
    loader->next_image += align_up(file.size, IMAGE_ALIGNMENT);
    process_reserve(rt->process, assembly->base, align_up(file.size, PAGE_BYTES),
                    metadata_string(metadata, MODULE_NAME, 1));
    process_map_image(rt->process, assembly->base, file.data, file.size);
    return assembly;
}

static assembly_t *load_assembly(runtime_t *rt, const char *path, bool in_library) {
    assembly_t *assembly = RUNTIME_NEW(rt, assembly_t, 1);
    *assembly = (assembly_t){.path = path, .in_library = in_library};
    const char *problem = open_image(rt, assembly);
    if (problem)
        runtime_stop(rt, RUNTIME_FAILED, "cannot load %s: %s", path, problem);
    return map_assembly(rt, assembly);
}

assembly_t *load_built_in(runtime_t *rt, const char *name, blob_t bytes) {
    assembly_t *assembly = RUNTIME_NEW(rt, assembly_t, 1);
    assembly->in_library = true;
    const char *problem = has_addresses_for(rt->loader, bytes.size)
                              ? image_open(&assembly->image, bytes)
                              : TOO_MANY_IMAGES;
    if (problem)
        runtime_stop(rt, RUNTIME_FAILED, "cannot load %s: %s", name, problem);
    return map_assembly(rt, assembly);
}

assembly_t *load_assembly_bytes(runtime_t *rt, blob_t bytes) {
    if (!has_addresses_for(rt->loader, bytes.size))
        raise_exception(rt, "System.IO.FileLoadException", TOO_MANY_IMAGES);
    need_host_room(rt, bytes.size);
    bytes.data = memcpy(runtime_allocate(rt, bytes.size), bytes.data, bytes.size);
    assembly_t *assembly = RUNTIME_NEW(rt, assembly_t, 1);
    const char *problem = image_open(&assembly->image, bytes);
    g_assert(!problem);
    return map_assembly(rt, assembly);
}

static assembly_t *loaded_from(const loader_t *loader, const char *path) {
    for (guint i = 0; i < loader->assemblies->len; i++)
        if (!g_strcmp0(((assembly_t *)loader->assemblies->pdata[i])->path, path))
            return loader->assemblies->pdata[i];
    return NULL;
}

assembly_t *load_from_folder(runtime_t *rt, const char *folder, const char *name, bool in_library) {
    static const char *const EXTENSIONS[] = {"dll", "exe"};
    for (size_t i = 0; i < G_N_ELEMENTS(EXTENSIONS); i++) {
        char *path = g_strdup_printf("%s/%s.%s", folder, name, EXTENSIONS[i]);
        assembly_t *renamed = loaded_from(rt->loader, path); /* so not found by its own name */
        if (!renamed && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return load_assembly(rt, runtime_keep(rt, path), in_library);
        g_free(path);
        if (renamed)
            return renamed;
    }
    return NULL;
}

void loader_start(runtime_t *rt) {
    loader_t *loader = rt->loader;
    loader->beside = runtime_keep(rt, g_path_get_dirname(rt->options.assembly_path));
    loader->program = load_assembly(rt, rt->options.assembly_path, false);
    loader->core = rt->library->load_core(rt);
    for (const char *const *path = rt->options.references; path && *path; path++)
        load_assembly(rt, *path, false);
}

assembly_t *find_assembly(runtime_t *rt, const char *name) {
    loader_t *loader = rt->loader;
    for (guint i = 0; i < loader->assemblies->len; i++) {
        assembly_t *loaded = loader->assemblies->pdata[i];
        if (!g_ascii_strcasecmp(loaded->name, name))
            return loaded;
    }
    /* The name comes from the guest, so it must not lead out of the folders. */
    return strchr(name, '/') ? NULL : rt->library->load_named(rt, name);
}

assembly_t *referenced_assembly(runtime_t *rt, assembly_t *assembly, uint32_t row) {
    const metadata_t *metadata = &assembly->image.metadata;
    if (!metadata_has(metadata, token_make(TABLE_ASSEMBLY_REF, row)))
        raise_bad_image(rt, assembly, "a reference to an assembly that it does not list");
    const char *name = metadata_string(metadata, ASSEMBLY_REF_NAME, row);
    if (!assembly->references[row])
        assembly->references[row] = find_assembly(rt, name);
    if (!assembly->references[row])
        raise_exception(rt, "System.IO.FileNotFoundException",
                        "Could not load file or assembly '%s' or one of its dependencies.", name);
    return assembly->references[row];
}

static uint32_t first_with_name(runtime_t *rt, assembly_t *assembly, const char *name) {
    if (!assembly->rows_by_name) {
        const metadata_t *metadata = &assembly->image.metadata;
        uint32_t rows = metadata_rows(metadata, TABLE_TYPE_DEF);
        assembly->rows_by_name = g_hash_table_new(g_str_hash, g_str_equal);
        assembly->next_with_name = RUNTIME_NEW(rt, uint32_t, rows + 1);
        for (uint32_t row = rows; row > 0; row--) {
            char *key = (char *)metadata_string(metadata, TYPE_DEF_NAME, row);
            assembly->next_with_name[row] =
                GPOINTER_TO_UINT(g_hash_table_lookup(assembly->rows_by_name, key));
            g_hash_table_insert(assembly->rows_by_name, key, GUINT_TO_POINTER(row));
        }
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(assembly->rows_by_name, name));
}

static assembly_t *forwarded_to(runtime_t *rt, assembly_t *assembly, const char *space,
                                const char *name) {
    const metadata_t *metadata = &assembly->image.metadata;
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_EXPORTED_TYPE); row++) {
        if (strcmp(metadata_string(metadata, EXPORTED_TYPE_NAME, row), name) != 0 ||
            strcmp(metadata_string(metadata, EXPORTED_TYPE_NAMESPACE, row), space) != 0)
            continue;
        token_t home = metadata_value(metadata, EXPORTED_TYPE_IMPLEMENTATION, row);
        if (token_table(home) == TABLE_ASSEMBLY_REF)
            return referenced_assembly(rt, assembly, token_row(home));
    }
    return NULL;
}

type_t *find_type(runtime_t *rt, assembly_t *assembly, const char *space, const char *name) {
    for (unsigned hops = 0; assembly && hops < MAX_LOADER_DEPTH; hops++) {
        const metadata_t *metadata = &assembly->image.metadata;
        uint32_t row = first_with_name(rt, assembly, name);
        for (; row; row = assembly->next_with_name[row]) {
            uint32_t flags = metadata_value(metadata, TYPE_DEF_FLAGS, row);
            if ((flags & TYPE_VISIBILITY_MASK) < TYPE_NESTED_PUBLIC &&
                !strcmp(metadata_string(metadata, TYPE_DEF_NAMESPACE, row), space))
                return defined_type(rt, assembly, row);
        }
        assembly = forwarded_to(rt, assembly, space, name);
    }
    return NULL;
}

type_t *find_nested_type(runtime_t *rt, const type_t *outer, const char *name) {
    assembly_t *assembly = outer->assembly;
    const metadata_t *metadata = type_metadata(outer);
    for (uint32_t row = first_with_name(rt, assembly, name); row;
         row = assembly->next_with_name[row]) {
        uint32_t link = metadata_find_one(metadata, NESTED_CLASS_NESTED, row);
        if (token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, link)) == outer->row)
            return defined_type(rt, assembly, row);
    }
    return NULL;
}

void loader_enter(runtime_t *rt, const type_t *type) {
    if (++rt->loader->depth > MAX_LOADER_DEPTH)
        raise_exception(rt, "System.TypeLoadException",
                        "Type '%s' is defined in terms of itself, or nests more than %d deep.",
                        type && type->name ? type->name : "?", MAX_LOADER_DEPTH);
}

void loader_leave(runtime_t *rt) {
    rt->loader->depth--;
}

void raise_bad_image(runtime_t *rt, const assembly_t *assembly, const char *what) {
    raise_exception(rt, "System.BadImageFormatException", "Assembly '%s' has %s.", assembly->name,
                    what);
}
