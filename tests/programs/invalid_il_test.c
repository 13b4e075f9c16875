/* IL and types that break the rules end in the exception that names the fault. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

typedef struct {
    const char *name, *types, *code, *exception, *says;
} case_t;

#define INVALID "System.InvalidProgramException"
#define TYPE_LOAD "System.TypeLoadException"
#define OBJECT "[mscorlib]System.Object"

static const case_t CASES[] = {
    {"underflow", "", "pop ret", INVALID, "too few values"},
    {"off_the_end", "", "nop", INVALID, "runs off the end"},
    {"no_local", "", "ldloc.3 pop ret", INVALID, "no such argument or local"},
    {"mixed_kinds", "", "ldc.r8 1.0 ldc.i4.1 add pop ret", INVALID, "wrong kind"},
    {"float_and", "", "ldc.r8 1.0 ldc.r8 1.0 and pop ret", INVALID, "does not take floats"},
    {"uneven_paths", "", "ldc.i4.0 brtrue end ldc.i4.1 end: ret", INVALID, "different depths"},
    {"stray_rethrow", "", "rethrow", INVALID, "outside any handler"},
    {"stray_endfinally", "", "endfinally", INVALID, "outside any handler"},
    {"stray_endfilter", "", "ldc.i4.1 endfilter", INVALID, "outside any handler"},
    {"unknown_opcode", "", ".emitbyte 0x24 ret", INVALID, "unknown or cut short"},
    {"endless_struct",
     ".class sealed S extends [mscorlib]System.ValueType { .field valuetype S s }",
     "sizeof S pop ret", TYPE_LOAD, "in terms of itself"},
    {"overlapping_reference",
     ".class explicit sealed S extends [mscorlib]System.ValueType {"
     ".field [0] object o .field [0] int32 i }",
     "sizeof S pop ret", TYPE_LOAD, "overlaps a field"},
    {"missing_type", "", "ldtoken [mscorlib]System.Nothing pop ret", TYPE_LOAD, "System.Nothing"},
    {"missing_method", "", "call void " OBJECT "::Nothing(int32) ret",
     "System.MissingMethodException", "Nothing(int)"},
    {"missing_field", "", "ldsfld int32 " OBJECT "::nothing pop ret",
     "System.MissingFieldException", "nothing"},
    {"missing_assembly", ".assembly extern Absent {}", "ldtoken [Absent]Thing pop ret",
     "System.IO.FileNotFoundException", "Absent"},
    {"unimplemented_interface",
     ".class interface abstract I { .method public abstract virtual instance void F() {} }",
     "newobj instance void " OBJECT "::.ctor() callvirt instance void I::F() ret",
     "System.EntryPointNotFoundException", "does not implement I.F()"},
};

static void is_refused(void **state) {
    const case_t *test = *state;
    g_autofree char *source = g_strdup_printf(
        ".assembly extern mscorlib {} .assembly bad {} %s\n"
        ".class Program extends " OBJECT " {\n"
        "  .method static void Bad() { %s }\n"
        "  .method static void Main() { .entrypoint\n"
        "    .try { call void Program::Bad() leave end }\n"
        "    catch " OBJECT " { call void [mscorlib]System.Console::WriteLine(object) leave end }\n"
        "    end: ret } }\n",
        test->types, test->code);
    const char *assembly = scratch_path("bad.exe");
    g_autofree char *output = g_strconcat("-output:", assembly, NULL);
    g_auto(outcome_t) built = SPAWN("ilasm", output, scratch_file("bad.il", source));
    assert_status(built, 0);
    g_auto(outcome_t) run = TENPIN("run", assembly);
    assert_status(run, 0);
    assert_contains(run.out, test->exception);
    assert_contains(run.out, test->says);
}

int main(void) {
    struct CMUnitTest tests[G_N_ELEMENTS(CASES)];
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        tests[i] = (struct CMUnitTest){
            .name = CASES[i].name, .test_func = is_refused, .initial_state = (void *)&CASES[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
