/* dotnet/hooks.h: what the files of this folder share. library.h says what each hook must do.
 *
 * Besides a method_key(), a key in a table of natives may be:
 *
 *   Buffer_MemMove            the name that a QCall or a P/Invoke imports
 *   System.GC:GetGeneration   every method of that name that has no IL
 *   System.GC:KeepAlive(...)  every method of that name, which also suits an intrinsic
 */
#pragma once
#include "runtime/compile/binding.h"
#include "runtime/natives/native.h"
#include "runtime/types/names.h"
#include "runtime/types/resolve.h"

#define COMPILER_SERVICES "System.Runtime.CompilerServices."

typedef struct {
    GHashTable *hashes; /* of GChecksum, by handle */
    word_t last_hash;
} dotnet_state_t;

static inline dotnet_state_t *dotnet_state(const runtime_t *rt) {
    return rt->library_state;
}

/* ---- QCalls. An object goes in or out through the address of a variable on the stack. A type, a
 * module or an assembly is two words, of which the second is its handle. ---- */

static inline uint64_t give(runtime_t *rt, vaddr_t variable, vaddr_t object) {
    store_word(rt, variable, object);
    return 0;
}

/* Of the RuntimeType in a variable. */
static inline type_t *type_in(runtime_t *rt, vaddr_t variable) {
    return reflected_type(rt, load_word(rt, variable));
}

/* qcalls.c. The array is a RuntimeType[] or a Type[]. */
uint64_t give_types(runtime_t *rt, vaddr_t variable, const type_list_t *types,
                    bool as_runtime_types);
/* A copy that the guest can read for good. The text must last as long as the runtime. */
vaddr_t guest_text(runtime_t *rt, const char *text);

/* The part of the assembly's file that the guest sees there; overrun if it is outside the file. */
static inline blob_t image_bytes(const assembly_t *assembly, vaddr_t address, uint32_t size) {
    return blob_slice(assembly->image.file, address - assembly->base, size);
}

/* installation.c */
assembly_t *load_core_library(runtime_t *rt);
assembly_t *load_framework_assembly(runtime_t *rt, const char *name);
void configure_library(runtime_t *rt);

/* layouts.c */
enum { METHOD_TABLE_PARENT = 16, METHOD_TABLE_BYTES = 80, TYPE_DESC_TAG = 2 };
void describe_method_table(runtime_t *rt, type_t *type);
type_t *retyped_dotnet_field(runtime_t *rt, const field_t *field);
type_t *dependent_pair(runtime_t *rt);
bool is_dependent_pair(const runtime_t *rt, const type_t *type);
method_t *vector_helper(runtime_t *rt, const method_t *wanted);

/* intrinsics.c */
extern const intrinsic_t DOTNET_INTRINSICS[];
const binding_t *hardware_binding(const method_t *method, const char *key);
void lower_handle_object(struct lowering *l, type_t *type, field_t *field, method_t *method);

/* widths.c */
void correct_pointer_size(uint8_t *code, uint32_t size);
const binding_t *width_binding(runtime_t *rt, method_t *method);

/* exceptions.c */
const char *describe_failed_cast(runtime_t *rt, type_t *from, type_t *to);
bool run_unhandled_handlers(runtime_t *rt, vaddr_t exception);

/* members.c: an IRuntimeMethodInfo or an IRuntimeFieldInfo, and back. Each runs managed code. */
vaddr_t method_info(runtime_t *rt, method_t *method);
vaddr_t field_info(runtime_t *rt, field_t *field);
method_t *method_of_info(runtime_t *rt, vaddr_t info);
field_t *field_of_info(runtime_t *rt, vaddr_t info);

/* assemblies.c. Each object is made on first use. */
vaddr_t assembly_object(runtime_t *rt, assembly_t *assembly);
vaddr_t module_object(runtime_t *rt, assembly_t *assembly);
assembly_t *ask_type_handlers(runtime_t *rt, const char *name);
assembly_t *ask_assembly_handlers(runtime_t *rt, const char *name);
void tell_assembly_handlers(runtime_t *rt, assembly_t *assembly);

/* types.c: from the address of `count` type handles. */
const type_list_t *types_at_address(runtime_t *rt, vaddr_t handles, uint32_t count);

/* thread.c */
void change_dotnet_thread_state(runtime_t *rt, vaddr_t object, word_t set, word_t cleared);
