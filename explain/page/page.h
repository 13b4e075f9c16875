/* explain/page/page.h: writes the page of `tenpin explain` as one file.
 *
 * The files of this folder are built into the program. A recording goes in as gzip in base64, so
 * nothing in it can be read as markup. */
#pragma once
#include "io/sink.h"

/* Compresses text as it arrives. */
typedef struct packer packer_t;

packer_t *packer_new(void);
void packer_free(packer_t *packer);
void packer_add(packer_t *packer, const char *text);
size_t packer_size(const packer_t *packer);

/* `head` and `steps` are as model.js describes them. Nothing can be added to `steps` afterwards. */
void page_write(sink_t *sink, const char *head, packer_t *steps);
