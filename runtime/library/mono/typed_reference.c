/* mono/typed_reference.c: TypedReference, and ArgIterator over what a vararg call packs. */
#include "runtime/natives/native.h"

#define ITERATOR "System.ArgIterator:"
#define REFERENCE "System.TypedReference:"

NATIVE(to_object) {
    return box_at(rt, type_at(rt, get_field(rt, args[0], REFERENCE "type")),
                  get_field(rt, args[0], REFERENCE "Value"));
}

NATIVE(set_up) {
    set_field(rt, args[0], ITERATOR "num_args", load_word(rt, args[1]));
    set_field(rt, args[0], ITERATOR "args", args[1] + WORD_BYTES);
    return 0;
}

NATIVE(next_type) {
    return load_word(rt, get_field(rt, args[0], ITERATOR "args"));
}

NATIVE(next_argument) {
    vaddr_t next = get_field(rt, args[0], ITERATOR "args");
    vaddr_t handle = load_word(rt, next);
    set_field(rt, args[1], REFERENCE "type", handle);
    set_field(rt, args[1], REFERENCE "Type", handle);
    set_field(rt, args[1], REFERENCE "Value", next + WORD_BYTES);
    set_field(rt, args[0], ITERATOR "args",
              next + (1 + type_words(rt, type_at(rt, handle))) * WORD_BYTES);
    set_field(rt, args[0], ITERATOR "next_arg", get_field(rt, args[0], ITERATOR "next_arg") + 1);
    return 0;
}

NATIVE(next_argument_of_type) {
    if (next_type(rt, args, method) != args[2])
        raise_default(rt, "System.InvalidCastException");
    return next_argument(rt, args, method);
}

const native_t TYPED_REFERENCE_NATIVES[] = {
    {ITERATOR "IntGetNextArg(void*)", next_argument},
    {ITERATOR "IntGetNextArgType()", next_type},
    {ITERATOR "IntGetNextArgWithType(void*,intptr)", next_argument_of_type},
    {ITERATOR "Setup(intptr,intptr)", set_up},
    {REFERENCE "InternalToObject(void*)", to_object},
    {0},
};
