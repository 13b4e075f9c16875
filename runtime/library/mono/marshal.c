/* mono/marshal.c: Marshal's structures and strings. */
#include "runtime/marshal/strings.h"
#include "runtime/marshal/structures.h"
#include "runtime/natives/native.h"
#include "runtime/world/isolation.h"

static form_t form_argument(runtime_t *rt, vaddr_t type) {
    return type_form(rt, reflected_type(rt, non_null(rt, type, "type")));
}

NATIVE(size_of) {
    return form_argument(rt, args[0]).size;
}

NATIVE(offset_of) {
    form_t form = form_argument(rt, args[0]);
    return form_offset(rt, &form, string_to_utf8(rt, non_null(rt, args[1], "fieldName")));
}

NATIVE(write_structure) {
    form_t form = structure_form(rt, object_type(rt, non_null(rt, args[0], "structure")));
    if (args[2])
        destroy_marshalled(rt, &form, non_null(rt, args[1], "ptr"));
    marshal_structure(rt, &form, args[0], non_null(rt, args[1], "ptr"));
    return 0;
}

NATIVE(read_into_object) {
    form_t form = structure_form(rt, object_type(rt, non_null(rt, args[1], "structure")));
    if (form.type->is_value_type)
        raise_exception(rt, "System.ArgumentException", "The structure must not be a value class.");
    unmarshal_structure(rt, &form, &args[1], non_null(rt, args[0], "ptr"));
    return 0;
}

NATIVE(read_structure) {
    if (!args[0])
        return 0;
    form_t form = structure_form(rt, reflected_type(rt, non_null(rt, args[1], "structureType")));
    args[1] = new_object(rt, form.type);
    unmarshal_structure(rt, &form, &args[1], args[0]);
    return args[1];
}

NATIVE(destroy_structure) {
    form_t form = form_argument(rt, args[1]);
    destroy_marshalled(rt, &form, non_null(rt, args[0], "ptr"));
    return 0;
}

/* PtrToStringAnsi and PtrToStringUni, with or without a length. */
NATIVE(read_string) {
    uint32_t unit = g_str_has_suffix(method->name, "Uni") ? 2 : 1;
    if (method_signature(rt, method)->parameters->count == 1)
        return string_until_zero(rt, args[0], unit, INT32_MAX);
    return string_at(rt, non_null(rt, args[0], "ptr"), unit, args[1]);
}

NATIVE(read_bstr) {
    return string_of_bstr(rt, args[0]);
}

NATIVE(write_narrow) {
    return args[0] ? copy_narrow(rt, args[0], args[1]) : 0;
}

NATIVE(write_wide) {
    return args[0] ? copy_wide(rt, args[0], args[1], 0) : 0;
}

NATIVE(write_bstr) {
    return args[0] ? copy_wide(rt, args[0], args[1], WORD_BYTES) : 0;
}

NATIVE(release_bstr) {
    free_bstr(rt, args[0]);
    return 0;
}

NATIVE(refuse_function_pointer) {
    refuse_native_code(rt);
}

#define MARSHAL "System.Runtime.InteropServices.Marshal:"

const native_t MARSHAL_NATIVES[] = {
    {MARSHAL "BufferToBSTR(char*,int)", write_bstr},
    {MARSHAL "DestroyStructure(intptr,System.Type)", destroy_structure},
    {MARSHAL "FreeBSTR(intptr)", release_bstr},
    {MARSHAL "GetDelegateForFunctionPointerInternal(intptr,System.Type)", refuse_function_pointer},
    {MARSHAL "GetFunctionPointerForDelegateInternal(System.Delegate)", refuse_function_pointer},
    {MARSHAL "IsComObject(object)", native_zero},
    {MARSHAL "OffsetOf(System.Type,string)", offset_of},
    {MARSHAL "PtrToStringAnsi(intptr)", read_string},
    {MARSHAL "PtrToStringAnsi(intptr,int)", read_string},
    {MARSHAL "PtrToStringBSTR(intptr)", read_bstr},
    {MARSHAL "PtrToStringUni(intptr)", read_string},
    {MARSHAL "PtrToStringUni(intptr,int)", read_string},
    {MARSHAL "PtrToStructure(intptr,System.Type)", read_structure},
    {MARSHAL "PtrToStructure(intptr,object)", read_into_object},
    {MARSHAL "SizeOf(System.Type)", size_of},
    {MARSHAL "StringToHGlobalAnsi(char*,int)", write_narrow},
    {MARSHAL "StringToHGlobalUni(char*,int)", write_wide},
    {MARSHAL "StructureToPtr(object,intptr,bool)", write_structure},
    {0},
};
