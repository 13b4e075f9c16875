/* reflection/attributes.h: finds and makes the custom attributes that the metadata holds. A library
 * adds inherited attributes and pseudo-attributes. */
#pragma once
#include "runtime/reflection/attribute_values.h"
#include "runtime/reflection/tokens.h"

/* A fresh reader for each that is of `type`, which is a System.Type or null for any. The open scope
 * owns the array. */
GArray *attributes_of(runtime_t *rt, provider_t provider, vaddr_t type);

bool has_attribute(runtime_t *rt, provider_t provider, vaddr_t type);

/* Runs its constructor, and sets its named arguments. */
vaddr_t create_attribute(runtime_t *rt, attribute_reader_t *reader);
