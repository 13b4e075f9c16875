/* mono/lookup.c: Type.GetType and Assembly.GetType. */
#include "runtime/reflection/lookup.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/frames.h"

NATIVE(get_type) {
    enum { NAME, MARK, CALLER, MUST_EXIST, IGNORES_CASE };

    lookup_t lookup = {.assembly = args[CALLER] ? reflected_assembly(rt, args[CALLER])
                                                : assembly_outside_core(rt),
                       .ignores_case = args[IGNORES_CASE],
                       .must_exist = args[MUST_EXIST]};
    return reflect_type(
        rt, lookup_type(rt, string_to_utf8(rt, non_null(rt, args[NAME], "typeName")), lookup));
}

NATIVE(get_type_in_assembly) {
    enum { ASSEMBLY, MODULE, NAME, MUST_EXIST, IGNORES_CASE };
    lookup_t lookup = {.assembly = reflected_assembly(rt, args[ASSEMBLY]),
                       .only_there = true,
                       .ignores_case = args[IGNORES_CASE],
                       .must_exist = args[MUST_EXIST]};
    return reflect_type(
        rt, lookup_type(rt, string_to_utf8(rt, non_null(rt, args[NAME], "name")), lookup));
}

const native_t TYPE_LOOKUP_NATIVES[] = {
    {"System.Reflection.Assembly:InternalGetType(System.Reflection.Module,string,bool,bool)",
     get_type_in_assembly},
    {"System.RuntimeTypeHandle:internal_from_name(string,System.Threading.StackCrawlMark&,"
     "System.Reflection.Assembly,bool,bool,bool)",
     get_type},
    {0},
};
