/* inspect/view.h: what the files of inspect/ share.
 *
 * The accessors of types/type.h load, and may raise, on first use. Here they are only asked what
 * the runtime has already worked out: a variable's size, or the fields of a type that has a layout.
 * Anything else is read straight from the metadata. */
#pragma once
#include "runtime/code/code.h"
#include "runtime/gc/collection.h"
#include "runtime/inspect/inspect.h"
#include "runtime/symbols/symbols.h"
#include "runtime/threads/thread.h"
#include "runtime/types/loader.h"

/* 0 where nothing is mapped. */
static inline word_t peek_word(const runtime_t *rt, vaddr_t address) {
    word_t word = 0;
    return process_peek(rt->process, address, &word, sizeof word) ? word : 0;
}

/* A list of more than `most` loses the middle, after its first most / 2. */
static inline bool is_left_out(uint32_t index, uint32_t count, uint32_t most) {
    return index >= most / 2 && count - index > most - most / 2;
}

/* ---- json.c. A NULL text and a false flag are left out. ---- */

json_t *valid_text(const char *text);
void set_text(json_t *object, const char *key, const char *text);
void set_format(json_t *object, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
void set_number(json_t *object, const char *key, int64_t number);
void set_flag(json_t *object, const char *key, bool flag);
json_t *add_list(json_t *object, const char *key); /* returns the new, borrowed member */
json_t *add_item(json_t *list);                    /* likewise, an empty object */

/* Sorts objects by one of their integers, and keeps the order of equals. */
void sort_by(json_t *list, const char *key, bool descending);

/* ---- names.c ---- */

/* What a signature's !n and !!n stand for; either list may be NULL. */
typedef struct {
    runtime_t *rt;
    const metadata_t *metadata;
    generic_context_t generics;
} naming_t;

/* A type, a field or a method. */
void append_token(const naming_t *naming, GString *text, token_t token);
const char *inspect_method_name(runtime_t *rt, const method_t *method);

/* As the source has it: X for <X>k__BackingField, and for a local that was moved to a field. */
const char *field_name(runtime_t *rt, const field_t *field);

/* ---- values.c ---- */

typedef struct {
    type_t *type; /* NULL for nowhere */
    vaddr_t address;
} location_t;

json_t *describe_value(runtime_t *rt, const char *name, location_t at);

/* A VALUE for a word that has no C# type. */
json_t *describe_word(runtime_t *rt, const char *name, const char *kind, vaddr_t address,
                      const char *text);

/* Instance fields with their bases', in address order. The caller frees the array. */
GPtrArray *instance_fields(const type_t *type);

/* Adds ".a.b" for the innermost field of a struct or a class that holds that offset. */
void append_member_at(runtime_t *rt, GString *text, const type_t *type, uint32_t offset);

/* ---- text.c ---- */

/* The value of a primitive or an enum: 42, Red, or with [Flags] Read | Write. */
void append_primitive(runtime_t *rt, GString *text, type_t *type, uint64_t bits);

/* With enough digits to read back as the same number. */
void append_float(GString *text, uint64_t bits, bool is_single);

/* A decimal, a DateTime or a TimeSpan. Returns false for any other struct, and for a damaged one.
 */
bool append_library_value(runtime_t *rt, GString *text, location_t at);

/* At most `most` UTF-16 units from the guest; with `quote`, as a C# literal. */
void append_characters(runtime_t *rt, GString *text, vaddr_t characters, uint32_t count,
                       uint32_t most, char quote);

/* ---- objects.c ---- */

bool type_is_own(const type_t *type);

/* Adds {type, [own], [box]} to the list, and returns it. */
json_t *add_type_row(runtime_t *rt, json_t *list, const type_t *type);

/* The first element, or a box's value. */
location_t object_contents(const object_info_t *info);

/* Of an array that is not a plain vector. */
typedef struct {
    word_t length, lower_bound;
} dimension_t;

dimension_t dimension_of(runtime_t *rt, const object_info_t *info, uint32_t index);

/* Adds ".field" or "[index]" for an address within the object. */
void append_part_of(runtime_t *rt, GString *text, const object_info_t *info, vaddr_t address);

/* ---- types.c ---- */

/* Without its statics. */
uint32_t type_object_bytes(const runtime_t *rt, const type_t *type);

/* Whether it is static and has storage of its own, which may have no address yet. */
bool is_stored_static(const field_t *field);

/* ---- place.c ---- */

place_t place_of(runtime_t *rt, const frame_t *frame);

/* ---- stack.c ---- */

/* False for a frame that only the host has, and for a filter, which shares its method's. */
bool has_guest_frame(const frame_t *frame);
uint32_t frame_il_offset(const frame_t *frame);
vaddr_t frame_end(const frame_t *frame);

/* NULL for one that has no name. `method` is a MethodDef row. */
const char *argument_name(const body_t *body, uint32_t index);
const char *declared_argument(const metadata_t *metadata, uint32_t method, uint32_t index);

/* The name that it has at that offset, or else anywhere; NULL for a temporary. */
const char *local_name(runtime_t *rt, const body_t *body, uint32_t index, uint32_t il_offset);

/* Adds the name of what the frame holds at an address, with its method. */
void append_frame_part(runtime_t *rt, GString *text, const frame_t *frame, vaddr_t address);

/* ---- roots.c ---- */

/* What the roots reach, and how. */
typedef struct reach reach_t;
reach_t *reach_new(runtime_t *rt);
bool is_reached(const reach_t *reach, vaddr_t object);
void reach_free(reach_t *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reach_t, reach_free)

/* ---- locks.c ---- */

/* The caller frees it. */
char *header_text(runtime_t *rt, vaddr_t object);
