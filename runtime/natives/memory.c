/* natives/memory.c: raw blocks of guest memory, and the unmanaged heap. */
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/native.h"

NATIVE(copy) {
    memory_copy(rt, args[0], args[1], args[2]);
    return 0;
}

NATIVE(copy_elements) {
    uint32_t bytes = args[2] * type_size(rt, type_at(rt, args[3]));
    memory_copy(rt, args[0], args[1], bytes);
    mark_cards(rt, args[0], bytes);
    return 0;
}

NATIVE(zero) {
    memory_fill(rt, args[0], 0, args[1]);
    return 0;
}

NATIVE(allocate) {
    return unmanaged_allocate(rt, args[0]);
}

NATIVE(resize) {
    return unmanaged_resize(rt, args[0], args[1]);
}

NATIVE(release) {
    unmanaged_free(rt, args[0]);
    return 0;
}

NATIVE(string_to_bytes) {
    const char *text = string_to_utf8(rt, args[0]);
    return text ? unmanaged_copy(rt, text, (uint32_t)strlen(text) + 1) : 0;
}

#define MARSHAL "System.Runtime.InteropServices.Marshal:"

const native_t MEMORY_NATIVES[] = {
    {"Mono.SafeStringMarshal:GFree(intptr)", release},
    {"Mono.SafeStringMarshal:StringToUtf8(string)", string_to_bytes},
    {"System.Buffer:InternalMemcpy(byte*,byte*,int)", copy},
    /* These two have IL, which picks among unrolled loops by alignment, as memory_copy() does. */
    {"System.Buffer:Memcpy(byte*,byte*,int)", copy},
    {"System.Buffer:Memmove(byte*,byte*,uint)", copy},
    {"System.Runtime.RuntimeImports:Memmove(byte*,byte*,uint)", copy},
    {"System.Runtime.RuntimeImports:Memmove_wbarrier(byte*,byte*,uint,intptr)", copy_elements},
    {"System.Runtime.RuntimeImports:ZeroMemory(void*,uint)", zero},
    {MARSHAL "AllocCoTaskMem(int)", allocate},
    {MARSHAL "AllocCoTaskMemSize(uintptr)", allocate},
    {MARSHAL "AllocHGlobal(intptr)", allocate},
    {MARSHAL "FreeCoTaskMem(intptr)", release},
    {MARSHAL "FreeHGlobal(intptr)", release},
    {MARSHAL "ReAllocCoTaskMem(intptr,int)", resize},
    {MARSHAL "ReAllocHGlobal(intptr,intptr)", resize},
    {0},
};
