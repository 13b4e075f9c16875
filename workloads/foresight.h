/* workloads/foresight.h: the future that --replace opt needs. Note every access in a first
 * pass; then, running the same accesses in the same order, tell the kernel after each. */
#pragma once
#include <glib.h>

#include "mmu/kernel/process.h"

typedef struct foresight foresight_t;

foresight_t *foresight_create(void);
void foresight_destroy(foresight_t *foresight); /* takes NULL */

/* `space` tells the address spaces apart, and is below 4096. */
void foresight_note(foresight_t *foresight, uint32_t space, vaddr_t address, uint32_t size);

void foresight_tell(foresight_t *foresight, process_t *process, vaddr_t address, uint32_t size);
