/* memory/unmanaged.h: guest memory that the collector ignores, as malloc is to a real runtime. */
#pragma once
#include "runtime/base/state.h"

void unmanaged_destroy(runtime_t *rt);

/* Raises OutOfMemoryException when there is no room. The contents are whatever was there. */
vaddr_t unmanaged_allocate(runtime_t *rt, uint32_t size);

/* Keeps the contents. A block of 0 is a new allocation. */
vaddr_t unmanaged_resize(runtime_t *rt, vaddr_t block, uint32_t size);

/* Ignores 0, and ends the run with a diagnosis for anything else that is not a live block. */
void unmanaged_free(runtime_t *rt, vaddr_t block);

/* A new block that holds these host bytes. */
vaddr_t unmanaged_copy(runtime_t *rt, const void *data, uint32_t size);
