/* inspect/inspect.h: a read-only view of a program, for a tool that follows it
 * (runtime/base/step.h).
 *
 * Guest memory is read only through process_peek(). Nothing here costs a cycle, loads a type,
 * raises or stops the run, whatever that memory holds. Each json_t is the caller's. Addresses are
 * integers, text is UTF-8, and types are spelt as in C#. A key in [brackets] is left out where it
 * does not apply; so is a flag that is false. Strings that are not JSON belong to the runtime.
 *
 * A VALUE is a variable, a field or an element:
 *
 *   {name, type, address, size, kind, text, [bytes], [target], [target_type], [fields]}
 *   kind    "primitive" (enums too), "reference", "pointer" (ref and unsafe), or "struct"
 *   text    42, 'x', true, Red, null, 0x10000a44, {X = 1, Y = 2}; "?" if it cannot be read
 *   bytes   in hex, lowest address first, such as "2a000000"; not for a struct
 *   target  what a reference or a pointer holds. If an object is there, target_type is its type,
 *           and for a string or a box [preview] is its text. For a ref variable, the two are the
 *           type and the text of the value that it refers to
 *   fields  a struct's VALUEs, in address order */
#pragma once
#include <jansson.h>

#include "runtime/base/run.h"

/* ---- Where the program is (place.c) ---- */

typedef struct {
    const struct method *method; /* NULL if the thread is in none of the program's own code */
    const char *name;            /* Program.Main(string[]) */
    const char *file;            /* NULL without symbols */
    uint32_t line, column, end_line, end_column; /* of the statement; 0 where unknown */
    uint32_t il_offset;
    vaddr_t frame; /* its frame pointer. A deeper call has a lower one */
} place_t;

/* The running thread's innermost frame of the program's own code. */
place_t inspect_place(runtime_t *rt);

/* The next such frame further out. */
place_t inspect_caller_place(runtime_t *rt);

/* Whether the running thread's innermost frame, or the site of an access, is in that code. */
bool inspect_in_own_code(runtime_t *rt);
bool inspect_site_is_own(runtime_t *rt, uint32_t site);

/* One stay of a frame on a line, which may have several statements, or a whole loop. */
typedef struct {
    uint32_t il_offset;
    bool has_jumped_back;
} line_visit_t;

/* Moves on to another statement of the line, and says whether the line has begun again. The first
 * jump back does not count: a loop's test is compiled below the brace that shares its line. */
static inline bool line_begins_again(line_visit_t *visit, uint32_t il_offset) {
    bool jumps_back = il_offset <= visit->il_offset;
    bool again = il_offset == visit->il_offset || (jumps_back && visit->has_jumped_back);
    *visit = (line_visit_t){il_offset, visit->has_jumped_back || jumps_back};
    return again;
}

/* Whether the running thread is in the call of Main that started the program, and no other thread
 * will keep the program going when that call returns. */
bool inspect_is_last_call(runtime_t *rt);

/* The first line at or after `line` on which a statement starts, in the files of the program's
 * assemblies that `matches` accepts. 0 if there is none. */
uint32_t inspect_next_line(runtime_t *rt, bool (*matches)(const char *file, const void *context),
                           const void *context, uint32_t line);

/* ---- Stacks (stack.c) ----
 *
 *   [{id, [name], [running], [background], [waits_for], stack_top, stack_limit, [frames_left_out],
 *     frames: [{method, [own], [file, line], il_offset, frame_pointer, start, end,
 *               arguments: [VALUE], locals: [VALUE], return_address: VALUE, saved_frame: VALUE}]}]
 *
 * Frames come innermost first, and take the bytes from `start` up to `end`. Past `most_frames`,
 * those in the middle are left out, after the first most_frames / 2. A local is also marked
 * [temporary] if the compiler made it, or [out_of_scope]. The return address's text names the
 * caller. Only a frame of the program's own code has its locals listed. */
json_t *inspect_threads(runtime_t *rt, uint32_t most_frames);

/* ---- Objects (objects.c, census.c) ---- */

typedef struct {
    vaddr_t address;     /* what a reference holds; the object starts 4 bytes lower */
    struct type *type;   /* NULL if its type pointer is damaged */
    vaddr_t type_object; /* what that pointer holds */
    uint32_t size, length;
    unsigned generation;
    bool is_box, is_large;
    bool is_own; /* its type, or its elements', is the program's */
} object_info_t;

/* False if no object is at exactly that address. */
bool inspect_object_at(runtime_t *rt, vaddr_t address, object_info_t *info);

/* Whether a fixed statement or a handle keeps it from moving. */
bool object_is_pinned(runtime_t *rt, vaddr_t object);

/* The object that an address lies within, header included; or 0. */
vaddr_t inspect_object_containing(runtime_t *rt, vaddr_t address);

/* The lowest object above `after`, or 0. From 0 it lists the heap, with any uncollected garbage. */
vaddr_t inspect_next_object(runtime_t *rt, vaddr_t after);

/* Calls `visit` for each of the object's references that is not null. */
void inspect_each_reference(runtime_t *rt, vaddr_t object,
                            void (*visit)(void *context, vaddr_t slot, vaddr_t target),
                            void *context);

/* NULL if no object is there.
 *
 *   {address, start, size, type, type_object, kind, generation, [own], [large], [pinned],
 *    header: VALUE, type_pointer: VALUE, [length: VALUE], [bounds], [text, preview],
 *    fields: [VALUE], [left_out]}
 *   kind    "object", "box", "array", "string" or "damaged"
 *   header  its text says what the word holds: "empty", "hash code 1234", "sync block 0"...
 *   bounds  only for an array of several dimensions: the VALUEs of its lengths and lower bounds
 *   text    a string's characters, without quotes or escapes; [preview] has both
 *   fields  in address order, inherited ones too; a box's value; or the elements, named [0], [1]...
 *           Past `most_elements` (for a string, 16 times as many), left_out counts the rest */
json_t *inspect_object(runtime_t *rt, vaddr_t address, uint32_t most_elements);

/* Only during STEP_COLLECTED: where the object that was at `before` is now; 0 if it is dead. */
vaddr_t inspect_moved_to(runtime_t *rt, vaddr_t before);

/* {bytes, objects, generations: [{start, end, bytes, objects}, for 0, 1, 2 and large objects],
 *  types: [{type, [own], [box], objects, bytes, live_objects, live_bytes}, the most bytes first]}
 */
json_t *inspect_heap(runtime_t *rt);

/* ---- Type objects (types.c) ---- */

/* The lowest type object above `after`, or 0. They lie in the order in which they were made. With
 * `own_only`, just the program's types. */
vaddr_t inspect_next_type(runtime_t *rt, vaddr_t after, bool own_only);

/* NULL if no type object is there.
 *
 *   {address, name, [namespace], kind, [own], [sealed], size, instance_size, [value_size],
 *    [element_size], [base: its type object], bases: [names, up to object],
 *    layout: [{offset, size, name, [type], [declared_by], [padding], [overhead]}],
 *    slots: [{address, value, method, declared_by, [virtual], [inherited], [overrides],
 *             [compiled]}],
 *    statics: [VALUE]}
 *   kind     "class", "struct", "enum", "interface", "array" or "other"
 *   size, instance_size, base, bases
 *            as the type objects in memory say. A base that is no type object ends the list
 *   layout   offsets count from the reference, or in a struct from its first byte
 *   statics  a reference has no address, and is null, until code that names it is compiled */
json_t *inspect_type(runtime_t *rt, vaddr_t type_object);

/* Every type that has a type object. Then each struct that has only been used as a value, and so
 * has none: it has no address, size, instance_size, bases or slots. */
json_t *inspect_types(runtime_t *rt, bool own_only);

/* Only those statics, which is quicker. */
json_t *inspect_statics(runtime_t *rt, vaddr_t type_object);

const char *inspect_type_name(runtime_t *rt, const struct type *type);

/* ---- Roots (roots.c) ----
 *
 * A ROOT is {kind, name, [own], [address], target, target_type, [pinned]}, where kind is "local",
 * "argument", "register", "static", "handle", "finalizer queue" or "runtime". */
json_t *inspect_roots(runtime_t *rt);

/* A shortest way to the object, from one of the program's own roots if there is one; NULL for
 * garbage. Links past `most_links` are left out of the middle, as frames are.
 * {root: ROOT, [left_out], path: [{[via: ".field" or "[index]"], address, type}]} */
json_t *inspect_path_to(runtime_t *rt, vaddr_t object, uint32_t most_links);

/* ---- Locks (locks.c) ----
 *
 * Each object whose header holds something: [{object, type, header, state, [hash], [sync_block],
 * [owner, entries], [entering: thread ids], [waiting: thread ids]}] */
json_t *inspect_locks(runtime_t *rt);

/* ---- The address space (space.c) ----
 *
 * All 4GB, by address. The three counts are of pages.
 *
 *   [{name, start, end, from, [grows], in_chips, in_swap, on_demand, [runs]}]
 *   from  "image", "run time" or "nothing"
 *   runs  the committed pages: [{start, pages, state, [frame]}], where state is "chips", "swap",
 *         "on demand" or "guard". A page in the chips is a run by itself */
json_t *inspect_map(runtime_t *rt, bool with_runs);

/*   {address, size, [region], [holds], directory, table, offset, state, tlb_set, [in_tlb],
 *    walk: [{level, address, value, flags}],
 *    [frame, physical, cells: [{physical, chip, a, value}]]}
 *   state  as a run's, or "reserved", "unmapped" or "kernel"
 *   cells  stop at the page's end */
json_t *inspect_translate(runtime_t *rt, vaddr_t address, uint32_t size);

/* Only its state, tlb_set, in_tlb, walk and frame, which is quicker. */
json_t *inspect_page(runtime_t *rt, vaddr_t address);

/* ---- IL (il.c) ----
 *
 * {method, [file], instructions: [{offset, opcode, [operand], [variable], [line],
 * [starts_statement], [starts_step]}]}
 *
 * In a compiled method, starts_step marks where STEP_LINE is told; mcs also starts statements at
 * calls within expressions, where it is not. */
json_t *inspect_il(runtime_t *rt, const struct method *method);

/* The same for every method of the program's assembly, whether or not it has run. */
json_t *inspect_all_il(runtime_t *rt);
