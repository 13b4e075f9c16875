/* Which boxes are made. Each count is that of .NET 10 with no tiers and no escape analysis. */
#include "tests/runtime/programs/program.h"
#include "tests/support/scratch.h"

static const struct {
    const char *statement;
    int boxes;
} CASES[] = {
    {"n = Cast<int, int>(n)", 0},
    {"counter = Cast<Counter, Counter>(counter)", 0},
    {"n = Cast<Color, int>(color)", 0},
    {"color = Cast<int, Color>(1)", 0},
    {"maybe = Cast<int, int?>(n)", 0},
    {"n = Cast<int?, int>(maybe)", 0},
    {"flag = IsNull(n)", 0},
    {"flag = IsNull(maybe)", 0},
    {"flag = IsCounter(counter) && !IsCounter(n) && !IsCounter(maybe)", 0},
    {"n = ((ICounter)counter).Add(n + 1)", 0},
    {"n = Add(counter)", 0},
    {"flag = color.HasFlag(Color.Green)", 0},
    {"n = color.GetHashCode()", 0},
    {"n = Comparer<Color>.Default.Compare(color, Color.Red)", 0},
    {"flag = EqualityComparer<int>.Default.Equals(n, 1)", 0},
    {"Array.Sort(numbers, numbers2)", 0},
    {"n = ages[1]", 0},
    {"flag = list.Contains(3)", 0},
    {"kept = n", 1},
    {"n = ((IComparable)n).CompareTo(0)", 1},
    {"n = ((ICounter)counter).Add(flag ? n : 1)", 1},
    {"n = ((ICounter)counter).Generic(n)", 1},
    {"flag = color.Equals(Color.Red)", 2},
};

static const char PROLOGUE[] =
    "using System; using System.Collections.Generic; [Flags] enum Color { Red = 1, Green = 2 } "
    "interface ICounter { int Add(int n); int Generic<T>(T t); } "
    "struct Counter : ICounter { int total; public int Add(int n) { return total += n; } "
    "                            public int Generic<T>(T t) { return total; } } "
    "class P { static int n; static int? maybe = 1; static bool flag; static object kept; "
    "static Color color; static Counter counter; "
    "static U Cast<T, U>(T t) { return (U)(object)t; } "
    "static bool IsNull<T>(T t) { return t == null; } "
    "static bool IsCounter<T>(T t) { return t is ICounter; } "
    "static int Add<T>(T t) { return ((ICounter)t).Add(n); } "
    "static void Main() { int[] numbers = { 3, 1, 2 }, numbers2 = { 1, 2, 3 }; "
    "var ages = new Dictionary<int, int> { { 1, 30 } }; var list = new List<int>(numbers); "
    "Action<Action> measure = work => { work(); long before = "
    "GC.GetAllocatedBytesForCurrentThread(); "
    "work(); Console.WriteLine(GC.GetAllocatedBytesForCurrentThread() - before); };\n";

TEST(a_box_is_made_only_where_a_jit_makes_it) {
    enum { BOX_BYTES = 12 };
    g_autoptr(GString) source = g_string_new(PROLOGUE);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        g_string_append_printf(source, "measure(() => %s);\n", CASES[i].statement);
    g_string_append(source, "} }\n");
    g_auto(outcome_t) run = TENPIN("run", scratch_file("folds.cs", source->str), "--compiler=mcs");
    assert_status(run, 0);
    g_auto(GStrv) lines = g_strsplit(run.out, "\n", -1);
    assert_int_equal(g_strv_length(lines), G_N_ELEMENTS(CASES) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        if (g_ascii_strtoll(lines[i], NULL, 10) != (int64_t)CASES[i].boxes * BOX_BYTES)
            fail_msg("%s: %s bytes", CASES[i].statement, lines[i]);
}

#define TYPE "class [mscorlib]System.Type"
#define TYPEOF(type)              \
    "ldtoken " type " call " TYPE \
    " [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle) "
#define MISSING "call void [mscorlib]System.Object::Missing() "

TEST(what_a_fold_cuts_off_is_not_compiled) {
    static const char *const JUMPS[] = {
        "ldc.i4.0 box int32 brtrue end",
        "ldc.i4.0 box int32 ldnull ceq brfalse end",
        "ldc.i4.0 box int32 isinst string ldnull beq end",
        TYPEOF(
            "int32") "callvirt instance bool [mscorlib]System.Type::get_IsValueType() brtrue end",
        TYPEOF("int32") TYPEOF("int64") "bne.un end",
        TYPEOF("int32") TYPEOF("int64") "call bool [mscorlib]System.Type::op_Equality(" TYPE
                                        ", " TYPE ") ldc.i4.0 ceq brtrue end",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(JUMPS); i++) {
        g_autofree char *source =
            g_strconcat(".assembly extern mscorlib {} .assembly dead {}\n"
                        ".method static int32 Main() { .entrypoint ",
                        JUMPS[i],
                        " " MISSING "br test body: " MISSING "test: ldc.i4.0 brtrue body "
                        ".try { " MISSING "leave after } finally { " MISSING
                        "endfinally } after: " MISSING ".try { leave end } filter { " MISSING
                        "pop ldc.i4.1 endfilter } { pop " MISSING "leave end } end: ldc.i4.7 ret }",
                        NULL);
        g_auto(outcome_t) run = TENPIN("run", assemble_il(source));
        assert_status(run, 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_made_only_where_a_jit_makes_it),
        cmocka_unit_test(what_a_fold_cuts_off_is_not_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
