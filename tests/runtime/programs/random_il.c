#include "tests/runtime/programs/random_il.h"

#include <glib.h>
#include <stdbool.h>

/* Every method has the same variables, and calls only those before it. For each kind K there are
 * locals K0 to K2, an argument, a static, a field of the local `node`, and an array. */
enum {
    SMALL_METHODS = 14,
    METHODS = SMALL_METHODS + 7,
    LOCALS_PER_KIND = 3,
    ARRAY_LENGTH = 512,
    MAX_NESTING = 3,
    STATEMENTS = 14
};

typedef enum { I4, I8, R4, R8, I1, U1, I2, U2, PAIR, ODD, MIXED, BIG, OBJECT, KINDS } kind_t;

static const struct {
    const char *type, *suffix;
} KIND[] = {
    {"int32", "i4"},
    {"int64", "i8"},
    {"float32", "r4"},
    {"float64", "r8"},
    {"int8", "i1"},
    {"uint8", "u1"},
    {"int16", "i2"},
    {"uint16", "u2"},
    {"valuetype Pair", NULL},
    {"valuetype Odd", NULL},
    {"valuetype Mixed", NULL},
    {"valuetype Big", NULL},
    {"object", NULL},
};

static const struct {
    kind_t owner, kind;
} STRUCT_FIELDS[] = {
    {PAIR, I4},      {PAIR, R4},  {ODD, U1}, {ODD, I2},    {ODD, I1},   {MIXED, R8}, {MIXED, I4},
    {MIXED, OBJECT}, {MIXED, I8}, {BIG, I8}, {BIG, MIXED}, {BIG, PAIR}, {BIG, U2},
};

typedef struct {
    GRand *random;
    GString *text;
    unsigned method, labels, loops;
    unsigned calls_left; /* keeps the run short */
} writer_t;

static unsigned below(writer_t *w, unsigned limit) {
    return (unsigned)g_rand_int_range(w->random, 0, (gint32)limit);
}

#define PICK(w, ...) \
    ((const char *[]){__VA_ARGS__})[below(w, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static G_GNUC_PRINTF(2, 3) void line(writer_t *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(w->text, format, arguments);
    va_end(arguments);
    g_string_append_c(w->text, '\n');
}

static kind_t on_stack(kind_t kind) {
    return kind >= I1 && kind <= U2 ? I4 : kind;
}

static bool is_struct(kind_t kind) {
    return kind >= PAIR && kind <= BIG;
}

/* Half of the time, one of the four that arithmetic works on. */
static kind_t any_kind(writer_t *w) {
    return below(w, below(w, 2) ? R8 + 1 : KINDS);
}

static kind_t result_of(unsigned method) {
    static const kind_t RESULTS[] = {I4, R8, MIXED, PAIR, I8, BIG, ODD};
    return RESULTS[method % G_N_ELEMENTS(RESULTS)];
}

static void expression(writer_t *w, kind_t kind, unsigned depth);
static void statements(writer_t *w, unsigned count, unsigned nesting);

static void constant(writer_t *w, kind_t kind) {
    static const int64_t EDGES[] = {
        0,   1,    -1,    2,       3,         7,         10,         31,        32,       64,
        255, -128, 65536, 1000003, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
    uint64_t bits = below(w, 4) ? (uint64_t)EDGES[below(w, G_N_ELEMENTS(EDGES))]
                                : (uint64_t)g_rand_int(w->random) << 32 | g_rand_int(w->random);
    if (kind == I4)
        line(w, "ldc.i4 %d", (int32_t)bits);
    else if (kind == I8)
        line(w, "ldc.i8 0x%" G_GINT64_MODIFIER "x", bits);
    else
        line(w, "ldc.%s %.3f", KIND[kind].suffix, (int32_t)bits / 8.0);
}

static void element(writer_t *w, kind_t kind, unsigned depth) {
    line(w, "ldsfld %s[] P::array%d", KIND[kind].type, kind);
    expression(w, I4, depth);
    /* Now and then the index is out of range. */
    line(w, "ldc.i4 %d\nrem.un", ARRAY_LENGTH + !below(w, 8));
}

static void address(writer_t *w, kind_t kind, unsigned depth) {
    const char *type = KIND[kind].type;
    unsigned field = below(w, G_N_ELEMENTS(STRUCT_FIELDS));
    unsigned choice = below(w, 8);
    if (STRUCT_FIELDS[field].kind == kind) {
        address(w, STRUCT_FIELDS[field].owner, depth);
        line(w, "ldflda %s %s::f%u", type, KIND[STRUCT_FIELDS[field].owner].type, field);
    } else if (choice == 0) {
        element(w, kind, depth);
        line(w, "ldelema %s", type);
    } else if (choice == 1) {
        line(w, "ldloc node\nldflda %s Node::f%d", type, kind);
    } else if (choice == 5 && kind == I4) {
        line(w, "ldsflda int32 P::perThread");
    } else if (choice == 2) {
        line(w, "ldsflda %s P::static%d", type, kind);
    } else if (choice == 3 && kind <= U2) {
        /* At any alignment, in plain bytes that span a page's end. */
        line(w, "ldsfld int64[] P::raw\nldc.i4.0\nldelema int64");
        expression(w, I4, 0);
        line(w, "ldc.i4 4095\nand\nadd");
    } else if (choice == 4 && kind <= U2) {
        /* Any part of a local, through a pointer that the back end cannot follow. */
        line(w, "ldloc alias\nldc.i4 %u\nadd", kind == I8 || kind == R8 ? 0 : below(w, 5));
    } else {
        line(w, "ldloca v%d_%u", kind, below(w, LOCALS_PER_KIND));
    }
}

static void variable(writer_t *w, kind_t kind, unsigned depth) {
    const char *type = KIND[kind].type;
    /* A small method's locals are mostly still zero. */
    switch (w->method < SMALL_METHODS && below(w, 2) ? 0 : below(w, 10)) {
    case 0: line(w, "ldarg a%d", kind); break;
    case 1: line(w, "ldsfld %s P::static%d", type, kind); break;
    case 2: line(w, "ldloc node\nldfld %s Node::f%d", type, kind); break;
    case 3:
        element(w, kind, depth);
        line(w, "ldelem %s", type);
        break;
    case 4:
        address(w, kind, depth);
        line(w, "ldobj %s", type);
        break;
    default: line(w, "ldloc v%d_%u", kind, below(w, LOCALS_PER_KIND));
    }
}

static void parameters(writer_t *w, bool named) {
    for (kind_t kind = 0; kind < KINDS; kind++)
        line(w, named ? "%s%s a%d" : "%s%s", kind ? "," : "(", KIND[kind].type, kind);
    line(w, named ? ", int8& outer)" : ", int8&)");
}

static void call(writer_t *w, unsigned method, unsigned depth) {
    for (kind_t kind = 0; kind < KINDS; kind++)
        expression(w, on_stack(kind), below(w, 4) ? 0 : depth);
    line(w, "ldloc alias");
    const char *result = KIND[result_of(method)].type;
    bool is_indirect = !below(w, 3);
    line(w, "%s %s P::M%u", is_indirect ? "ldftn" : "call", result, method);
    parameters(w, false);
    if (is_indirect) {
        line(w, "calli %s", result);
        parameters(w, false);
    }
}

static void two_operands(writer_t *w, kind_t kind, unsigned depth) {
    expression(w, kind, depth);
    if (below(w, 8))
        expression(w, kind, below(w, 2) ? depth : 0);
    else
        line(w, "dup");
}

static void branch(writer_t *w, unsigned label, unsigned depth) {
    two_operands(w, below(w, R8 + 1), depth);
    line(w, "%s L%u",
         PICK(w, "beq", "bge", "bgt", "ble", "blt", "bne.un", "bge.un", "bgt.un", "ble.un",
              "blt.un"),
         label);
}

static void arithmetic(writer_t *w, kind_t kind, unsigned depth) {
    bool is_float = kind == R4 || kind == R8;
    switch (is_float ? below(w, 4) : below(w, 16)) {
    case 0:
        expression(w, kind, depth);
        line(w, "%s", is_float || below(w, 2) ? "neg" : "not");
        break;
    case 1:
        expression(w, below(w, R8 + 1), depth);
        if (is_float)
            line(w, "%s",
                 PICK(w, "nop", "conv.r8\ncall float64 [mscorlib]System.Math::Sqrt(float64)",
                      "conv.i8\nconv.r.un", "conv.i4\nconv.r.un"));
        else
            line(w, "conv.%s%s", below(w, 12) ? "" : "ovf.",
                 PICK(w, "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"));
        line(w, "conv.%s", KIND[kind].suffix);
        break;
    case 4 ... 5:
        expression(w, kind, depth);
        expression(w, I4, 0);
        line(w, "%s", PICK(w, "shl", "shr", "shr.un"));
        break;
    case 6 ... 7:
        two_operands(w, kind, depth);
        if (below(w, 2))
            line(w, "ldc.i4.1\nconv.%s\nor", KIND[kind].suffix);
        line(w, "%s", PICK(w, "div", "rem", "div.un", "rem.un"));
        break;
    case 8:
        two_operands(w, below(w, R8 + 1), depth);
        line(w, "%s\nconv.%s", PICK(w, "ceq", "cgt", "clt", "cgt.un", "clt.un"), KIND[kind].suffix);
        break;
    case 9:
        two_operands(w, kind, 0);
        if (below(w, 3))
            line(w, "%s.ovf%s", PICK(w, "add", "sub", "mul"), below(w, 2) ? "" : ".un");
        else
            line(w, "and\nconv.ovf.%s.un\nconv.%s", PICK(w, "i1", "u2", "i4", "u4", "i8"),
                 KIND[kind].suffix);
        break;
    default:
        two_operands(w, kind, depth);
        line(w, "%s",
             is_float ? PICK(w, "add", "sub", "mul", "div", "add", "mul", "rem")
                      : PICK(w, "add", "sub", "mul", "and", "or", "xor", "add"));
    }
}

static void object(writer_t *w, unsigned depth) {
    kind_t boxed = below(w, OBJECT);
    switch (below(w, 6)) {
    case 0: line(w, "newobj instance void %s::.ctor()", PICK(w, "Node", "Leaf")); break;
    case 1: line(w, "%s", PICK(w, "ldnull", "ldstr \"pin\"", "ldc.i4.3\nnewarr int16")); break;
    case 2:
        expression(w, OBJECT, depth);
        line(w, "%s %s", below(w, 8) ? "isinst" : "castclass",
             PICK(w, "Node", "Leaf", "IScore", "Pair"));
        break;
    default: expression(w, on_stack(boxed), depth); line(w, "box %s", KIND[boxed].type);
    }
}

/* A small call of each sort. The receiver of the interface's may be a box. */
static void dispatch(writer_t *w, unsigned depth) {
    unsigned choice = below(w, 4);
    if (choice == 0) {
        expression(w, PAIR, depth);
        line(w, "box Pair");
    } else {
        line(w, choice == 1 ? "ldsfld class Scorer P::scorer%u" : "ldloc node", below(w, 2));
    }
    expression(w, I4, depth);
    line(w, "callvirt instance int32 %s(int32)",
         choice == 1   ? "Scorer::Invoke"
         : choice == 2 ? "Node::Score"
                       : "IScore::Score");
}

/* As in x++, the value on the stack must outlive a store to its local, by name or by pointer. */
static void overwritten_local(writer_t *w, kind_t kind, unsigned depth) {
    unsigned local = below(w, LOCALS_PER_KIND);
    bool by_pointer = !below(w, 3);
    line(w, "ldloc v%d_%u", kind, local);
    if (by_pointer)
        line(w, "ldloca v%d_%u\nldc.i4.1\nmul", kind, local);
    expression(w, kind, depth);
    if (by_pointer)
        line(w, "stobj %s", KIND[kind].type);
    else
        line(w, "stloc v%d_%u", kind, local);
}

static void store_node(writer_t *w) {
    line(w, "ldsfld class Node[] P::nodes\nldc.i4.1");
    line(w, "%s\nstelem.ref", PICK(w, "ldloc node", "ldnull", "ldloc node", "ldloc v12_0"));
}

/* A long and its low half may share a host register while an op takes its slow way. */
static void narrowed_long(writer_t *w, unsigned depth) {
    expression(w, I8, depth);
    line(w, "dup\nconv.i4");
    if (below(w, 2))
        store_node(w);
    else
        line(w, "%s\npop",
             PICK(w, "newobj instance void Leaf::.ctor()", "dup\nbox int32",
                  "ldc.i4 300\nnewarr int64"));
    line(w, "conv.i8\n%s", PICK(w, "add", "xor"));
}

static void expression(writer_t *w, kind_t kind, unsigned depth) {
    unsigned choice = depth-- ? below(w, 20) : 20;
    unsigned field = below(w, G_N_ELEMENTS(STRUCT_FIELDS));
    unsigned method = below(w, METHODS);
    kind_t stored = kind == I4 && !below(w, 3) ? I1 + below(w, 4) : kind;
    if (choice == 0) {
        unsigned label = w->labels += 2;
        branch(w, label, depth);
        expression(w, kind, depth);
        line(w, "br L%u\nL%u:", label + 1, label);
        expression(w, kind, depth);
        line(w, "L%u:", label + 1);
    } else if (choice == 1) {
        expression(w, kind, depth);
        line(w, "dup\nstloc v%d_%u", stored, below(w, LOCALS_PER_KIND));
    } else if (choice == 4 || choice == 5) {
        overwritten_local(w, kind, depth);
    } else if (choice == 2 && kind != OBJECT) {
        expression(w, kind, depth);
        line(w, "box %s\nunbox.any %s",
             stored == I4 ? "[mscorlib]System.DayOfWeek" : KIND[stored].type, KIND[stored].type);
    } else if (choice == 3 && kind == I4) {
        dispatch(w, depth);
    } else if (choice == 3 && kind == I8) {
        narrowed_long(w, depth);
    } else if (choice < 9 && method < w->method && result_of(method) == kind &&
               (method < SMALL_METHODS || w->calls_left)) {
        w->calls_left -= method >= SMALL_METHODS;
        call(w, method, depth);
    } else if (choice < 12 && on_stack(STRUCT_FIELDS[field].kind) == kind) {
        expression(w, STRUCT_FIELDS[field].owner, depth);
        line(w, "ldfld %s %s::f%u", KIND[STRUCT_FIELDS[field].kind].type,
             KIND[STRUCT_FIELDS[field].owner].type, field);
    } else if (choice < 18 && kind == OBJECT) {
        object(w, depth);
    } else if (choice < 18 && !is_struct(kind)) {
        arithmetic(w, kind, depth);
    } else if (kind <= R8 && !below(w, 4)) {
        constant(w, kind);
    } else {
        variable(w, stored, choice == 20 ? 0 : depth);
    }
}

static void assignment(writer_t *w, kind_t kind, unsigned depth) {
    const char *type = KIND[kind].type;
    unsigned choice = below(w, 12);
    if (choice == 0)
        line(w, "ldloc node");
    else if (choice == 1)
        element(w, kind, 1);
    else if (choice < 5)
        address(w, kind, 1);
    expression(w, on_stack(kind), depth);
    switch (choice) {
    case 0: line(w, "stfld %s Node::f%d", type, kind); break;
    case 1: line(w, "stelem %s", type); break;
    case 2 ... 4: line(w, "stobj %s", type); break;
    case 5: line(w, "starg a%d", kind); break;
    case 6: line(w, "stsfld %s P::static%d", type, kind); break;
    default: line(w, "stloc v%d_%u", kind, below(w, LOCALS_PER_KIND));
    }
    /* A wrong value must not be overwritten unseen. */
    if (kind <= U2 && choice > 6)
        line(w, "ldloc hash\nldc.i4 31\nmul\nldloca v%d_%u\nldind.i4\nadd\nstloc hash", kind,
             below(w, LOCALS_PER_KIND));
}

static void loop(writer_t *w, unsigned nesting) {
    unsigned label = w->labels += 2;
    unsigned calls = w->calls_left;
    w->calls_left = 0;
    line(w, "ldc.i4 %u\nstloc turns%u", 2 + below(w, 9), nesting);
    if (below(w, 2))
        line(w, "br L%u", label + 1);
    line(w, "L%u:", label);
    statements(w, 1 + below(w, 5), nesting + 1);
    line(w, "L%u:\nldloc turns%u\nldc.i4.1\nsub\ndup\nstloc turns%u\nbrtrue L%u", label + 1,
         nesting, nesting, label);
    w->calls_left = calls;
}

static void protected_block(writer_t *w, unsigned count, unsigned nesting, bool catches) {
    unsigned label = w->labels += 2;
    line(w, ".try {");
    statements(w, count, nesting);
    line(w, "leave L%u }", label);
    if (catches) {
        line(w, "%s {\npop\nldloc hash\nldc.i4 %u\nxor\nstloc hash\nleave L%u }",
             below(w, 4) ? "catch [mscorlib]System.Exception"
                         : "filter { pop\nldc.i4.1\nendfilter }",
             label, label);
    } else {
        line(w, "finally {");
        statements(w, 1, MAX_NESTING);
        line(w, "endfinally }");
    }
    line(w, "L%u: nop", label);
}

static void selection(writer_t *w, unsigned nesting) {
    unsigned label = (w->labels += 4) - 2;
    if (below(w, 3)) {
        branch(w, label + below(w, 3), 2);
    } else {
        expression(w, I4, 1);
        line(w, "ldc.i4.3\nand\nswitch (L%u, L%u, L%u)", label + 1, label, label + 2);
    }
    for (unsigned i = 0; i < 3; i++) {
        statements(w, below(w, 2), nesting + 1);
        line(w, "L%u: nop", label + i);
    }
}

static void statements(writer_t *w, unsigned count, unsigned nesting) {
    while (count--) {
        switch (below(w, 16) + (nesting < MAX_NESTING ? 0 : 7)) {
        case 0 ... 2: loop(w, nesting); break;
        case 3 ... 4: selection(w, nesting); break;
        case 5 ... 6: protected_block(w, 2, nesting + 1, below(w, 2)); break;
        case 7:
            line(w, "ldloca v%d_%u\nstloc alias", below(w, 2) ? I8 : R8, below(w, LOCALS_PER_KIND));
            break;
        case 9:
            /* Blocks of any length and alignment, which may overlap. */
            for (unsigned i = 0; i < 2; i++)
                line(w, "ldsfld int64[] P::raw\nldc.i4.0\nldelema int64\nldc.i4 %u\nadd",
                     below(w, 40));
            line(w, "ldc.i4 %u\ncpblk", below(w, 30));
            break;
        case 8: store_node(w); break;
        default: assignment(w, any_kind(w), below(w, 4));
        }
    }
}

static void hash_locals(writer_t *w) {
    for (kind_t kind = 0; kind <= ODD; kind++)
        for (unsigned i = 0; i < LOCALS_PER_KIND; i++)
            line(w, "ldloc hash\nldc.i4 31\nmul\nldloca v%d_%u\n%s\nadd\nstloc hash", kind, i,
                 kind == I8 || kind == R8 || kind == PAIR
                     ? "ldind.i8\ndup\nldc.i4 32\nshr\nconv.i4\nstloc turns0\nconv.i4\nldloc "
                       "turns0\nadd"
                     : "ldind.i4");
    line(w, "ldsfld int32 P::hash\nldc.i4 33\nmul\nldloc hash\nadd\nstsfld int32 P::hash");
}

/* Short enough, as a rule, for a back end to put in line. */
static void small_body(writer_t *w) {
    w->calls_left = 0;
    if (below(w, 2))
        line(w, "ldloc alias\nldarg a0\nstind.i4");
    if (below(w, 2))
        assignment(w, any_kind(w), 1);
    expression(w, result_of(w->method), 2);
}

static void large_body(writer_t *w) {
    for (kind_t kind = 0; kind < KINDS; kind++)
        line(w, "ldarg a%d\nstloc v%d_%u", kind, kind, below(w, LOCALS_PER_KIND));
    if (!below(w, 8))
        line(w, "ldc.i4 %u\nlocalloc\npop", below(w, 200));
    w->calls_left = 2;
    for (unsigned i = 0; i < STATEMENTS; i++)
        protected_block(w, 1, 0, true);
    hash_locals(w);
    line(w, "ldloc v%d_0", result_of(w->method));
}

static void method(writer_t *w) {
    line(w, ".method static %s M%u", KIND[result_of(w->method)].type, w->method);
    parameters(w, true);
    line(w, "{ .maxstack 200\n.locals init (int32 hash, class Node node, int8& alias");
    for (unsigned i = 0; i < MAX_NESTING; i++)
        line(w, ", int32 turns%u", i);
    for (kind_t kind = 0; kind < KINDS; kind++)
        for (unsigned i = 0; i < LOCALS_PER_KIND; i++)
            line(w, ", %s v%d_%u", KIND[kind].type, kind, i);
    line(w, ")\nnewobj instance void %s::.ctor()\nstloc node", PICK(w, "Node", "Leaf"));
    line(w, "ldarg outer\nstloc alias");
    if (w->method < SMALL_METHODS)
        small_body(w);
    else
        large_body(w);
    line(w, "ret }");
}

static void declare_types(writer_t *w) {
    const char *constructor = ".method public specialname rtspecialname instance void .ctor";
    const char *score = ".method public virtual instance int32 Score(int32 n)";
    line(w, ".assembly extern mscorlib {}\n.assembly random {}");
    line(w, ".class interface abstract IScore { .method public abstract virtual instance int32 "
            "Score(int32 n) {} }");
    line(w,
         ".class sealed Scorer extends [mscorlib]System.MulticastDelegate {\n"
         "%s(object o, native int f) runtime managed {}\n"
         ".method public virtual instance int32 Invoke(int32 n) runtime managed {} }",
         constructor);
    for (kind_t kind = PAIR; kind <= BIG; kind++) {
        line(w, ".class sequential sealed %s extends [mscorlib]System.ValueType %s {",
             KIND[kind].type + sizeof "valuetype", kind == PAIR ? "implements IScore" : "");
        for (unsigned i = 0; i < G_N_ELEMENTS(STRUCT_FIELDS); i++)
            if (STRUCT_FIELDS[i].owner == kind)
                line(w, ".field public %s f%u", KIND[STRUCT_FIELDS[i].kind].type, i);
        line(w, kind == PAIR ? "%s { ldarg.0\nldfld int32 Pair::f0\nldarg.1\nsub\nret } }" : "}",
             score);
    }
    line(w, ".class Node implements IScore {");
    for (kind_t kind = 0; kind < KINDS; kind++)
        line(w, ".field public %s f%d", KIND[kind].type, kind);
    line(w, "%s() { ret }\n%s { ldarg.0\nldfld int32 Node::f0\nldarg.1\nadd\nret } }", constructor,
         score);
    line(w, ".class Leaf extends Node { %s() { ret }\n%s { ldarg.1\nnot\nret } }", constructor,
         score);
}

/* Descend() calls the last method from ever deeper, so that its frames meet every place in a page.
 */
static void write_main(writer_t *w) {
    line(w, ".method static int32 Twice(int32 n) { ldarg.0\ndup\nadd\nret }");
    line(w, ".method static void Descend(int32 depth) { .maxstack 200\n.locals init (int64 spare)\n"
            "ldarg.0\nbrfalse BOTTOM\nldarg.0\nldc.i4.1\nsub\ncall void "
            "P::Descend(int32)\nret\nBOTTOM:");
    for (unsigned method = 0; method < METHODS; method++) {
        line(w, ".try {");
        for (kind_t kind = 0; kind <= R8; kind++)
            constant(w, kind);
        for (kind_t kind = R8 + 1; kind < KINDS; kind++)
            line(w, "ldsfld %s P::static%d", KIND[kind].type, kind);
        line(w, "ldloca spare\ncall %s P::M%u", KIND[result_of(method)].type, method);
        parameters(w, false);
        line(w,
             "pop\nleave M%u }\ncatch [mscorlib]System.Exception { pop\nleave M%u }\nM%u:", method,
             method, method);
        line(w, "ldsfld int32 P::hash\ncall void [mscorlib]System.Console::WriteLine(int32)");
    }
    line(w, "ret }\n.method static void Main() { .entrypoint");
    for (kind_t kind = 0; kind < KINDS; kind++)
        line(w, "ldc.i4 %d\nnewarr %s\nstsfld %s[] P::array%d", ARRAY_LENGTH, KIND[kind].type,
             KIND[kind].type, kind);
    line(w,
         "ldc.i4 520\nnewarr int64\nstsfld int64[] P::raw\n"
         "ldc.i4.2\nnewarr Node\nstsfld class Node[] P::nodes\n"
         "ldnull\nldftn int32 P::Twice(int32)\n"
         "newobj instance void Scorer::.ctor(object, native int)\nstsfld class Scorer P::scorer0\n"
         "newobj instance void Node::.ctor()\nldftn instance int32 Node::Score(int32)\n"
         "newobj instance void Scorer::.ctor(object, native int)\nstsfld class Scorer P::scorer1");
    for (unsigned i = 0; i < 6; i++)
        line(w, "ldc.i4 %u\ncall void P::Descend(int32)", below(w, 800));
    line(w, "ret }");
}

char *random_il_program(uint32_t seed) {
    writer_t w = {.random = g_rand_new_with_seed(seed), .text = g_string_new(NULL)};
    declare_types(&w);
    line(&w,
         ".class P {\n.field static int32 hash\n.field static int64[] raw\n"
         ".field static int32 perThread\n"
         ".custom instance void [mscorlib]System.ThreadStaticAttribute::.ctor() = (01 00 00 00)\n"
         ".field static class Node[] nodes\n"
         ".field static class Scorer scorer0\n.field static class Scorer scorer1");
    for (kind_t kind = 0; kind < KINDS; kind++)
        line(&w, ".field static %s static%d\n.field static %s[] array%d", KIND[kind].type, kind,
             KIND[kind].type, kind);
    for (; w.method < METHODS; w.method++)
        method(&w);
    write_main(&w);
    line(&w, "}");
    g_rand_free(w.random);
    return g_string_free(w.text, false);
}
