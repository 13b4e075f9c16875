/* reflection/assemblies.h: what an assembly holds. Each has one module. */
#pragma once
#include "runtime/types/loader.h"

/* Without the first row, which is the type that holds global members. */
const type_list_t *assembly_types(runtime_t *rt, assembly_t *assembly, bool only_exported);

/* The row of the resource that is embedded under that name, or 0. */
uint32_t find_resource(runtime_t *rt, const assembly_t *assembly, vaddr_t name);

/* The bytes of an embedded resource, within the assembly's file. */
blob_t resource_bytes(runtime_t *rt, const assembly_t *assembly, uint32_t row);

/* A string[] of the names of all its resources. */
vaddr_t reflect_resource_names(runtime_t *rt, const assembly_t *assembly);

/* NULL if it has none. */
method_t *assembly_entry_point(runtime_t *rt, assembly_t *assembly);

/* As System.Reflection.PortableExecutableKinds. */
word_t executable_kind(const image_t *image);
