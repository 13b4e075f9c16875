/* inspect/variables.h: finds a variable by the name that the source gives it.
 *
 * A path is an argument, a local, a field of `this` or a static, then any members and indexes:
 * total, p.X, list.head.Next, grid[1,2].Y, Counter.count, Pool<int>.size.
 * Only the program's own code has names. */
#pragma once
#include <glib.h>

#include "runtime/inspect/inspect.h"

typedef struct variable_path variable_path_t;

/* NULL if the text is no path. */
variable_path_t *variable_path_new(const char *text);
void variable_path_free(variable_path_t *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(variable_path_t, variable_path_free)

/* Its VALUE in the innermost frame that has such a name, trying the running thread first and the
 * statics last. NULL if there is none, or if the path leads through null. */
json_t *inspect_variable(runtime_t *rt, variable_path_t *path);

/* Whether an access of the running thread touches the variable, in any call of its method. A probe
 * may ask. */
bool variable_is_touched(runtime_t *rt, variable_path_t *path, vaddr_t address, uint32_t size);
