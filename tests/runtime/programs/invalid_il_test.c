/* IL and types that break the rules end in the exception or the message that names the fault. */
#include "tests/runtime/programs/program.h"

typedef struct {
    const char *name, *types, *code, *exception, *says;
} case_t;

#define INVALID "System.InvalidProgramException"
#define TYPE_LOAD "System.TypeLoadException"
#define NO_METHOD "System.EntryPointNotFoundException"
#define OBJECT "[mscorlib]System.Object"
#define HUGE_STRUCT(bytes) \
    ".class sequential sealed Huge extends [mscorlib]System.ValueType { .pack 1 .size " bytes " }"
#define NAMES(name) ".method virtual instance string " #name "() { ldnull ret }"
#define THROWS "newobj instance void " OBJECT "::.ctor() throw "

static const case_t CASES[] = {
    {"underflow", "", "pop ret", INVALID, "too few values"},
    {"left_over", "", "ldc.i4.1 ret", INVALID, "leaves values"},
    {"past_maxstack", "", ".maxstack 1 .locals init (int32 n) ldc.i4.1 dup pop pop ret", INVALID,
     ".maxstack"},
    {"array_of_void", "", "ldc.i4.1 newarr [mscorlib]System.Void pop ret", INVALID,
     "array of void"},
    {"stray_tail", "", "tail. nop ret", INVALID, "its prefix"},
    {"stray_constraint", "", "constrained. int32 ret", INVALID, "its prefix"},
    {"return_from_try", "", ".try { ret } finally { endfinally } ret", INVALID, "handler returns"},
    {"leave_from_finally", "", ".try { leave end } finally { leave end } end: ret", INVALID,
     "only endfinally"},
    {"off_the_end", "", "nop", INVALID, "runs off the end"},
    {"no_local", "", "ldloc.3 pop ret", INVALID, "no such argument or local"},
    {"mixed_kinds", "", "ldc.r8 1.0 ldc.i4.1 add pop ret", INVALID, "wrong kind"},
    {"float_and", "", "ldc.r8 1.0 ldc.r8 1.0 and pop ret", INVALID, "does not take floats"},
    {"uneven_paths", "", "ldc.i4.0 brtrue end ldc.i4.1 end: ret", INVALID, "different depths"},
    {"stray_rethrow", "", "rethrow", INVALID, "outside any handler"},
    {"stray_endfinally", "", "endfinally", INVALID, "outside any handler"},
    {"stray_endfilter", "", "ldc.i4.1 endfilter", INVALID, "outside any handler"},
    {"branch_into_finally", "",
     "br inside .try { leave end } finally { inside: endfinally } end: ret", INVALID,
     "leads into a handler"},
    {"branch_into_catch", "",
     "br inside .try { leave end } catch " OBJECT " { pop inside: rethrow } end: ret", INVALID,
     "leads into a handler"},
    {"catch_within_filter", "",
     "A: " THROWS "B: leave end C: pop ldc.i4.1 endfilter D: pop ldc.i4.1 endfilter "
     "E: pop leave end end: ret "
     ".try A to B catch " OBJECT " handler D to E .try B to C filter C handler E to end",
     INVALID, "do not nest"},
    {"catch_within_finally", "",
     "A: " THROWS "B: leave end C: endfinally D: pop endfinally end: ret "
     ".try A to B catch " OBJECT " handler D to end .try B to C finally handler C to end",
     INVALID, "do not nest"},
    {"filter_after_handler", "",
     "A: " THROWS "B: pop leave end C: pop ret end: ret .try A to B filter C handler B to C",
     INVALID, "do not nest"},
    {"unknown_opcode", "", ".emitbyte 0x24 ret", INVALID, "unknown or cut short"},
    {"endless_struct",
     ".class sealed S extends [mscorlib]System.ValueType { .field valuetype S s }",
     "sizeof S pop ret", TYPE_LOAD, "in terms of itself"},
    {"overlapping_reference",
     ".class explicit sealed S extends [mscorlib]System.ValueType {"
     ".field [0] object o .field [0] int32 i }",
     "sizeof S pop ret", TYPE_LOAD, "overlaps a field"},
    {"enum_with_more_fields",
     HUGE_STRUCT("200000000") ".class sealed E extends [mscorlib]System.Enum {"
                              ".field int32 value__ .field valuetype Huge more }",
     "ldc.i4.1 box E pop ret", TYPE_LOAD, "more than its integer"},
    {"nullable_reference", "",
     ".locals init (valuetype [mscorlib]System.Nullable`1<string> n) ldloca n ldc.i4.1 stind.i1 "
     "ldloc n box valuetype [mscorlib]System.Nullable`1<string> pop ret",
     TYPE_LOAD, "no value type"},
    {"huge_through_its_base",
     ".class sequential A { .pack 1 .size 200000000 }"
     ".class sequential B extends A { .pack 1 .size 200000000 }",
     "ldtoken B pop ret", TYPE_LOAD, "over the limit"},
    {"missing_type", "", "ldtoken [mscorlib]System.Nothing pop ret", TYPE_LOAD, "System.Nothing"},
    {"missing_method", "", "call void " OBJECT "::Nothing(int32) ret",
     "System.MissingMethodException", "Nothing(int)"},
    {"missing_field", "", "ldsfld int32 " OBJECT "::nothing pop ret",
     "System.MissingFieldException", "nothing"},
    {"missing_assembly", ".assembly extern Absent {}", "ldtoken [Absent]Thing pop ret",
     "System.IO.FileNotFoundException", "Absent"},
    {"unimplemented_interface",
     ".class interface abstract I { .method public abstract virtual instance void F() {} }",
     "newobj instance void " OBJECT "::.ctor() callvirt instance void I::F() ret", NO_METHOD,
     "does not implement I.F()"},
    {"constrained_to_an_interface",
     ".class interface abstract I {" NAMES(A) NAMES(B) NAMES(C) NAMES(D) "}",
     "ldnull constrained. I call instance string " OBJECT "::ToString() pop ret", NO_METHOD,
     "does not implement object.ToString()"},
    {"static_virtual_of_a_class",
     ".class A { .method static virtual void F() { ret } } .class B extends A {" NAMES(G) "}",
     "constrained. B call void A::F() ret", NO_METHOD, "does not implement A.F()"},
};

static const char *assemble_with(const char *declarations) {
    g_autofree char *source =
        g_strconcat(".assembly extern mscorlib {} .assembly bad {}\n", declarations, NULL);
    return assemble_il(source);
}

static void is_refused(void **state) {
    const case_t *test = *state;
    g_autofree char *declarations = g_strdup_printf(
        "%s\n"
        ".class Program extends " OBJECT " {\n"
        "  .method static void Bad() { %s }\n"
        "  .method static void Main() { .entrypoint\n"
        "    .try { call void Program::Bad() leave end }\n"
        "    catch " OBJECT " { call void [mscorlib]System.Console::WriteLine(object) leave end }\n"
        "    end: ret } }\n",
        test->types, test->code);
    g_auto(outcome_t) run = TENPIN("run", assemble_with(declarations));
    assert_status(run, 0);
    assert_contains(run.out, test->exception);
    assert_contains(run.out, test->says);
}

#define MAIN(code) ".method static void Main() { .entrypoint " code " }"

/* The runtime itself calls these methods, with room for only the usual arguments and result. */
TEST(the_runtime_calls_no_method_of_an_unexpected_shape) {
    ASSERT_TENPIN_SAYS(1, "'Liar' does not implement object.ToString()", "run",
                       assemble_with(HUGE_STRUCT(
                           "4000") ".class Liar { .method instance void .ctor() { ret }"
                                   ".method virtual instance valuetype Huge Text() {"
                                   "  .override method instance string " OBJECT "::ToString()"
                                   "  .locals init (valuetype Huge h) ldloc h ret } }" MAIN(
                                       "newobj instance void Liar::.ctor() throw")));
    ASSERT_TENPIN_RUNS(
        "run", assemble_with(".class C { .method static vararg void .cctor() { ret }"
                             ".method static void F() { ret } }" MAIN("call void C::F() ret")));
    ASSERT_TENPIN_SAYS(125, "Main must be static, and take", "run",
                       assemble_with(".method static vararg void Main() { .entrypoint ret }"));
}

/* A pointer plus 4 unboxes the first argument. The first call compiles F, for the quick path. */
TEST(a_function_pointer_cannot_unbox_an_argument_that_is_not_there) {
    ASSERT_TENPIN_SAYS(134, "is called with arguments that it does not take", "run",
                       assemble_with(".method static void F() { ret }" MAIN(
                           "call void F() ldftn void F() ldc.i4.4 add calli void() ret")));
}

TEST(classes_nest_only_so_deep) {
    g_autoptr(GString) classes = g_string_new(MAIN("ret"));
    for (int depth = 1; depth <= 201; depth++) {
        g_string_append_c(g_string_prepend(classes, ".class nested public C {"), '}');
        if (depth < 200)
            continue;
        g_autofree char *outermost = g_strconcat(".class C {", classes->str, "}", NULL);
        ASSERT_TENPIN_SAYS(depth > 200, depth > 200 ? "more than 200 deep" : "", "run",
                           assemble_with(outermost));
    }
}

int main(void) {
    struct CMUnitTest cases[G_N_ELEMENTS(CASES)];
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        cases[i] = (struct CMUnitTest){
            .name = CASES[i].name, .test_func = is_refused, .initial_state = (void *)&CASES[i]};
    const struct CMUnitTest endings[] = {
        cmocka_unit_test(classes_nest_only_so_deep),
        cmocka_unit_test(the_runtime_calls_no_method_of_an_unexpected_shape),
        cmocka_unit_test(a_function_pointer_cannot_unbox_an_argument_that_is_not_there),
    };
    return cmocka_run_group_tests(cases, NULL, NULL) + cmocka_run_group_tests(endings, NULL, NULL);
}
