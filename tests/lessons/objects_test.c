/* The lessons about objects, type objects and boxes. */
#include "tests/lessons/lesson.h"

#define assert_shape(marker, expected) assert_string_equal(shape(on_line(marker)), expected)

TEST(class_and_struct) {
    LESSON("class_and_struct.cs");
    trace_t copy = on_line("Account b = a");
    assert_string_equal(shape(copy), "R:stack W:stack ");
    assert_int_equal(copy.rows[1].size, 4);
    assert_int_equal(copy.rows[1].data, target_of(AT_END, "a"));
    assert_value("b.Balance = 50", "a.Balance", "0");
    assert_value(AT_END, "a.Balance", "50");
    assert_int_equal(touches(on_line("new Account"), 'W', target_of(AT_END, "a") + 4, 8), 2);

    trace_t assignment = on_line("Point q = p");
    assert_int_equal(assignment.count, 6);
    assert_int_equal(touches(assignment, 'R', address_of(AT_END, "p"), 12), 3);
    assert_int_equal(touches(assignment, 'W', address_of(AT_END, "q"), 12), 3);
    assert_int_equal(touches(on_line("Nudge(p)"), 'W', address_of("copy.X", "copy"), 12), 3);
    assert_int_equal(cost("Point q = p", "bytes") + cost("Nudge(p)", "bytes"), 0);
    assert_value(AT_END, "p", "{X = 1, Y = 0, Z = 0}");
}

TEST(a_struct_lies_within_its_owner) {
    LESSON("class_and_struct.cs");
    const json_t *frame = find(REPORT(AT_END, "stack"), "0.frames.0");
    int64_t start = number(frame, "start");
    assert_int_equal(touches(on_line("q.X = 2"), 'W', start, number(frame, "end") - start), 1);
    const json_t *ship = object_of(AT_END, "ship");
    assert_int_equal(touches(on_line("ship.At"), 'W', number(ship, "start"), number(ship, "size")),
                     3);
    const json_t *type = type_named(AT_END, "Program");
    int64_t statics = number(type, "address") + number(type, "size");
    assert_int_equal(touches(on_line("origin = q"), 'W', statics, 12), 3);
}

TEST(a_null_reference_is_a_page_fault) {
    LESSON("class_and_struct.cs");
    g_auto(outcome_t) pages =
        lesson_command("trace", WORDS("--level=pages", "--watch=0+64K", "-o", "-", "--as=csv"));
    assert_contains(pages.out, ",W,0x00000008,0,0,0x008,0,miss,,violation,");
    const json_t *types = find(REPORT(AT_END, "heap"), "types");
    assert_int_equal(number(item_with(types, "type", "NullReferenceException"), "objects"), 1);
}

TEST(allocation) {
    LESSON("allocation.cs", "--heap-limit=1M");
    const char *soon = "byte[] scrap";
    int64_t size = number(object_of(soon, "first"), "size");
    assert_int_equal(target_of(soon, "second"), target_of(soon, "first") + size);
    assert_int_equal(target_of(soon, "third"), target_of(soon, "second") + size);

    assert_true(cost("scrap = new", "bytes") > 2000000 && cost("scrap = new", "collections") > 0);
    const json_t *full = REPORT("now there is room", "heap");
    assert_in_range(number(full, "live_bytes"), (1 << 20) - 30000, 1 << 20);
    assert_non_null(item_with(find(full, "types"), "type", "OutOfMemoryException"));
    assert_true(number(REPORT(AT_END, "heap"), "live_bytes") < 100000);

    /* The limit is a setting. */
    assert_string_equal(
        text(REPORT(AT_END, "object", "--of=kept", "--heap-limit=4M"), "variable.text"), "100");
}

static const json_t *slot_of(const json_t *type, const char *method) {
    return item_with(find(type, "slots"), "method", method);
}

TEST(instances_share_a_type_object) {
    LESSON("type_objects.cs");
    const json_t *animal = type_named(AT_END, "Animal");
    const json_t *bird = type_named(AT_END, "Bird");
    const json_t *cat = object_of(AT_END, "cat");
    assert_int_equal(number(cat, "header.address"), number(cat, "address") - 4);
    assert_int_equal(number(cat, "type_pointer.address"), number(cat, "address"));
    assert_int_equal(number(cat, "type_pointer.target"), number(animal, "address"));
    assert_int_equal(number(object_of(AT_END, "dog"), "type_object"), number(animal, "address"));

    assert_null(item_with(REPORT("Animal hen", "type"), "name", "Bird"));
    assert_non_null(item_with(REPORT("return new Bird", "type"), "name", "Bird"));

    assert_non_null(find(slot_of(bird, "Bird.Legs()"), "overrides"));
    assert_non_null(find(slot_of(bird, "Animal.Eyes()"), "inherited"));
    assert_null(find(slot_of(animal, "Animal.Eyes()"), "inherited"));
    assert_int_equal(number(bird, "base"), number(animal, "address"));
    const json_t *root = type_named(AT_END, "object");
    assert_int_equal(number(animal, "base"), number(root, "address"));
    assert_null(find(root, "base"));
}

TEST(only_a_virtual_call_reads_a_slot) {
    LESSON("type_objects.cs");
    const json_t *before = slot_of(type_named("patches the slot", "Bird"), "Bird.Legs()");
    const json_t *after = slot_of(type_named("reads Bird's slot", "Bird"), "Bird.Legs()");
    int64_t slot = number(after, "address");
    assert_null(find(before, "compiled"));
    assert_non_null(find(after, "compiled"));
    assert_int_equal(touches(on_line("patches the slot"), 'W', slot, 4), 1);
    assert_int_equal(touches(on_line("reads Bird's slot"), 'W', slot, 4), 0);

    assert_int_equal(touches(on_line("reads Bird's slot"), 'R', slot, 4), 1);
    slot = number(slot_of(type_named(AT_END, "Animal"), "Animal.Legs()"), "address");
    assert_int_equal(touches(on_line("dog.Legs"), 'R', slot, 4), 1);
    assert_null(strstr(shape(on_line("cat.Months")), "R:type"));
    assert_null(strstr(shape(on_line("Animal.Kinds")), "R:type"));
}

TEST(statics) {
    LESSON("statics.cs");
    const char *before = "GC.Collect";
    int64_t address = address_of(before, "Ticket.Issued");
    assert_int_equal(touches(TRACE("--watch=Ticket.Issued"), 'W', address, 4), 3);
    assert_int_equal(json_array_size(find(object_of(AT_END, "third"), "fields")), 1);

    assert_int_not_equal(target_of(AT_END, "Ticket.Last"), target_of(before, "Ticket.Last"));
    assert_int_equal(address_of(AT_END, "Ticket.Last"), address_of(before, "Ticket.Last"));
    assert_int_equal(address_of(AT_END, "Ticket.Issued"), address);
    trace_t read = on_line("int count");
    assert_string_equal(shape(read), "R:static W:stack ");
    assert_true(read.rows[0].vaddr == address && read.rows[0].data == 3);
}

TEST(a_box_is_a_separate_copy) {
    LESSON("boxing.cs");
    const json_t *box = object_of(AT_END, "box");
    trace_t trace = on_line("object box = p");
    assert_string_equal(shape(trace), "R:stack R:stack W:heap W:heap W:heap W:heap W:stack ");
    const int64_t words[] = {0, number(box, "type_object"), 1, 2};
    for (int64_t i = 0; i < 4; i++) {
        assert_int_equal(trace.rows[2 + i].vaddr, number(box, "start") + 4 * i);
        assert_int_equal(trace.rows[2 + i].data, words[i]);
    }
    assert_shape("p.X = 9", "W:stack ");
    assert_value(AT_END, "box.X", "1");
    assert_string_equal(text(object_of(AT_END, "kept"), "fields.0.text"), "7");
    assert_int_equal(cost("two boxes", "boxes"), 2);
    assert_int_equal(cost("no more", "boxes"), 0);
}

TEST(what_boxes_and_what_does_not) {
    LESSON("hidden_boxes.cs");
    static const struct {
        const char *marker;
        int64_t boxes;
    } LINES[] = {
        {"a box each time", 100}, {"object once", 1},          {"the same box", 0},
        {"a typed overload", 0},  {"untyped.Add", 100},        {" typed.Add", 0},
        {"IShape shape = p", 1},  {"Measure(p)", 0},           {"shape.Area", 0},
        {"p.GetType", 1},         {"MemberwiseClone", 2},      {"p.ToString", 1},
        {"p.Equals", 1},          {"p.GetHashCode", 1},        {"own.ToString", 0},
        {"own.Equals", 0},        {"own.GetHashCode", 0},      {"lazy.ToString", 0},
        {"base.ToString", 1},     {"fills generation", 25000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++)
        if (cost(LINES[i].marker, "boxes") != LINES[i].boxes)
            fail_msg("%s: %d boxes", LINES[i].marker, (int)cost(LINES[i].marker, "boxes"));
    assert_int_equal(cost("fills generation", "collections"), 1);
    assert_int_equal(number(REPORT(AT_END, "profile"), "total.collections"), 1);
}

TEST(unboxing) {
    LESSON("unboxing.cs");
    int64_t box = target_of(AT_END, "box");
    trace_t trace = on_line("Pair copy");
    assert_contains(il_of("Pair copy"), "unbox.any");
    assert_string_equal(shape(trace), "R:stack R:heap R:heap R:heap W:stack W:stack ");
    for (int64_t i = 0; i < 3; i++)
        assert_int_equal(trace.rows[1 + i].vaddr, box + 4 * i);
    assert_int_equal(trace.rows[4].vaddr, address_of(AT_END, "copy"));
    assert_int_equal(cost("Pair copy", "bytes"), 0);

    assert_string_equal(text(object_of("an int is no", "wrong"), "type"), "InvalidCastException");
    assert_string_equal(text(object_of("null is no", "empty"), "type"), "NullReferenceException");
    assert_value(AT_END, "noBox", "null");
    assert_int_equal(cost("object noBox", "boxes"), 0);
    assert_string_equal(text(object_of(AT_END, "intBox"), "type"), "int");
    assert_string_equal(text(object_of(AT_END, "intBox"), "fields.0.text"), "8");
}

TEST(bare_unbox_reads_no_field) {
    const char *assembly = scratch_path("unbox.exe");
    g_autofree char *output = g_strconcat("-output:", assembly, NULL);
    g_auto(outcome_t) built = SPAWN("ilasm", output, "examples/lessons/unbox.il");
    assert_status(built, 0);
    LESSON(assembly);
    int64_t box = number(REPORT(AT_END, "object", "--of=long"), "objects.0.address");
    trace_t bare = TRACE("--method=AddressOnly");
    assert_int_equal(touches(bare, 'R', box, 4), 1);
    assert_int_equal(touches(bare, 'R', box + 4, 8), 0);
    assert_int_equal(touches(TRACE("--method=WholeValue"), 'R', box + 4, 8), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(class_and_struct),
        cmocka_unit_test(a_struct_lies_within_its_owner),
        cmocka_unit_test(a_null_reference_is_a_page_fault),
        cmocka_unit_test(allocation),
        cmocka_unit_test(instances_share_a_type_object),
        cmocka_unit_test(only_a_virtual_call_reads_a_slot),
        cmocka_unit_test(statics),
        cmocka_unit_test(a_box_is_a_separate_copy),
        cmocka_unit_test(what_boxes_and_what_does_not),
        cmocka_unit_test(unboxing),
        cmocka_unit_test(bare_unbox_reads_no_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
