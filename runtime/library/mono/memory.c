/* mono/memory.c: raw blocks of guest memory, and the unmanaged heap. */
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"

NATIVE(copy_elements) {
    uint32_t bytes = args[2] * type_size(rt, type_at(rt, args[3]));
    memory_copy(rt, args[0], args[1], bytes);
    mark_cards(rt, args[0], bytes);
    return 0;
}

NATIVE(string_to_bytes) {
    return export_c_string(rt, string_to_utf8(rt, args[0]));
}

static vaddr_t checked_elements(runtime_t *rt, vaddr_t array, uint32_t start, uint32_t count) {
    if ((uint64_t)start + count > array_length(rt, non_null(rt, array, "array")))
        raise_exception(rt, "System.ArgumentException", "The range is outside the array.");
    return array + VECTOR_DATA + start * object_type(rt, array)->element_size;
}

NATIVE(copy_to_array) {
    enum { SOURCE, START, ARRAY, LENGTH };
    memory_copy(rt, checked_elements(rt, args[ARRAY], args[START], args[LENGTH]),
                non_null(rt, args[SOURCE], "source"),
                args[LENGTH] * object_type(rt, args[ARRAY])->element_size);
    return 0;
}

NATIVE(copy_from_array) {
    enum { ARRAY, START, DESTINATION, LENGTH };
    memory_copy(rt, non_null(rt, args[DESTINATION], "destination"),
                checked_elements(rt, args[ARRAY], args[START], args[LENGTH]),
                args[LENGTH] * object_type(rt, args[ARRAY])->element_size);
    return 0;
}

NATIVE(element_address) {
    return element_at(object_type(rt, non_null(rt, args[0], "arr")), args[0], args[1]);
}

#define MARSHAL "System.Runtime.InteropServices.Marshal:"

const native_t MEMORY_NATIVES[] = {
    {"Mono.SafeStringMarshal:GFree(intptr)", native_free_block},
    {"Mono.SafeStringMarshal:StringToUtf8(string)", string_to_bytes},
    {"System.Buffer:InternalMemcpy(byte*,byte*,int)", native_copy_bytes},
    /* These two have IL, which picks among unrolled loops by alignment, as memory_copy() does. */
    {"System.Buffer:Memcpy(byte*,byte*,int)", native_copy_bytes},
    {"System.Buffer:Memmove(byte*,byte*,uint)", native_copy_bytes},
    {"System.Runtime.RuntimeImports:Memmove(byte*,byte*,uint)", native_copy_bytes},
    {"System.Runtime.RuntimeImports:Memmove_wbarrier(byte*,byte*,uint,intptr)", copy_elements},
    {"System.Runtime.RuntimeImports:ZeroMemory(void*,uint)", native_zero_bytes},
    {MARSHAL "AllocCoTaskMem(int)", native_allocate_block},
    {MARSHAL "AllocCoTaskMemSize(uintptr)", native_allocate_block},
    {MARSHAL "AllocHGlobal(intptr)", native_allocate_block},
    {MARSHAL "FreeCoTaskMem(intptr)", native_free_block},
    {MARSHAL "FreeHGlobal(intptr)", native_free_block},
    {MARSHAL "GetLastWin32Error()", native_get_last_error},
    {MARSHAL "ReAllocCoTaskMem(intptr,int)", native_resize_block},
    {MARSHAL "ReAllocHGlobal(intptr,intptr)", native_resize_block},
    {MARSHAL "SetLastWin32Error(int)", native_set_last_error},
    {MARSHAL "UnsafeAddrOfPinnedArrayElement(System.Array,int)", element_address},
    {MARSHAL "copy_from_unmanaged_fixed(intptr,int,System.Array,int,void*)", copy_to_array},
    {MARSHAL "copy_to_unmanaged_fixed(System.Array,int,intptr,int,void*)", copy_from_array},
    {0},
};
