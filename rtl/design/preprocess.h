/* rtl/design/preprocess.h: the user's files after Verilator's preprocessor.
 *
 * A model is built from these texts and cached under their hash, so no change to a header or a
 * macro can be missed. They name files by short labels, so the hash does not depend on where the
 * project lies. */
#pragma once
#include "rtl/design/project.h"

/* Our tenpin_top has a part for `compare` alone, under this macro. */
#define COMPARE_MACRO "TENPIN_COMPARE"

/* Returns a GBytes for each of `paths`, and puts each label that they use in `labels`, with its
 * path. May add some of the project's subfolders to its include folders. */
GPtrArray *preprocess(project_t *project, const GPtrArray *paths, GHashTable *labels,
                      GError **error);
