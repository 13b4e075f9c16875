/* The lessons about locks and the collector. */
#include "tests/lessons/lesson.h"

/* How many objects of the type are in the heap, alive or not. */
static int64_t census(const char *marker, const char *type, const char *measure) {
    const json_t *row = item_with(find(REPORT(marker, "heap"), "types"), "type", type);
    return row ? number(row, measure) : 0;
}

TEST(a_lock_lives_in_the_header) {
    LESSON("locks.cs");
    const json_t *thing = object_of("a thin lock", "thing");
    assert_string_equal(text(thing, "header.text"), "locked by thread 1");
    assert_int_equal(
        touches(between("lock (thing)", "a thin lock"), 'W', number(thing, "start"), 4), 1);
    const json_t *block = item_with(REPORT("now a sync block", "locks"), "type", "object");
    assert_int_equal(number(block, "object"), number(thing, "address"));
    assert_non_null(find(block, "sync_block"));
    assert_int_equal(number(block, "owner"), 1);
    assert_int_equal(number(block, "hash"), g_ascii_strtoll(value_of(AT_END, "hash"), NULL, 10));
}

/* The boxed ints that are locked, as the Nth thread is about to write. */
static json_t *locked_boxes(const char *hit) {
    const json_t *locks = REPORT("total = seen + 1", "locks", hit);
    json_t *boxes = json_array();
    for (size_t i = 0; i < json_array_size(locks); i++)
        if (find(json_array_get(locks, i), "box") && find(json_array_get(locks, i), "owner"))
            json_array_append(boxes, json_array_get(locks, i));
    return boxes;
}

TEST(a_fresh_box_protects_nothing) {
    LESSON("locks.cs");
    json_auto_t *apart = locked_boxes("--hit=1");
    assert_int_equal(json_array_size(apart), 2);
    assert_int_not_equal(number(apart, "0.owner"), number(apart, "1.owner"));
    assert_value(AT_END, "apart", "1");

    json_auto_t *together = locked_boxes("--hit=3");
    assert_int_equal(json_array_size(together), 1);
    assert_int_equal(json_array_size(find(together, "0.entering")), 1);
    assert_value(AT_END, "together", "2");
}

TEST(a_collection_keeps_what_the_roots_reach) {
    LESSON("collection.cs");
    const char *before = "frees 1 and 3";
    const char *after = "Node young";
    const json_t *path = REPORT(before, "roots", "--of=head.Next");
    assert_string_equal(text(path, "root.name"), "head in Program.Main()");
    assert_string_equal(text(path, "path.1.via"), ".Next");
    assert_string_equal(text(REPORT(before, "roots", "--of=kept"), "root.name"), "Program.kept");
    g_autofree char *ring = g_strdup_printf("%" G_GINT64_FORMAT, target_of("lost = null", "ring"));
    assert_non_null(find(REPORT(before, "roots", "--of", ring), "garbage"));
    assert_int_equal(census(before, "Node", "objects"), 5);
    assert_int_equal(census(before, "Node", "live_objects"), 3);
    assert_int_equal(census(after, "Node", "objects"), 3);

    const json_t *head = object_of(after, "head");
    assert_true(number(head, "address") < target_of(before, "head"));
    assert_int_equal(target_of(after, "head.Next"), number(head, "address") + number(head, "size"));
    assert_int_equal(touches(between(before, after), 'W', number(head, "start"), 16), 4);
    assert_value(after, "head.Next.Value", "4");

    assert_int_equal(number(object_of(before, "head"), "generation"), 0);
    assert_int_equal(number(head, "generation"), 1);
    assert_int_equal(number(object_of(AT_END, "head"), "generation"), 2);
    assert_int_equal(number(object_of(AT_END, "young"), "generation"), 1);
}

TEST(pinned_and_large_objects_stay_put) {
    LESSON("survivors.cs");
    const json_t *held = object_of("held stays put", "held");
    assert_non_null(find(held, "pinned"));
    assert_int_equal(target_of("now it slides", "held"), number(held, "address"));
    assert_true(target_of("object target", "held") < number(held, "address"));

    const json_t *large = object_of("gap = null", "large");
    assert_non_null(find(large, "large"));
    assert_int_equal(number(large, "generation"), 2);
    assert_int_equal(target_of(AT_END, "large"), number(large, "address"));
}

TEST(weak_references_and_finalizers) {
    LESSON("survivors.cs");
    assert_value(AT_END, "before", "true");
    assert_value(AT_END, "after", "false");
    assert_int_equal(census("bool after", "object", "objects"),
                     census("bool before", "object", "objects") - 1);

    assert_int_equal(census("queues the finalizer", "Noisy", "live_objects"), 0);
    assert_int_equal(census("WaitForPending", "Noisy", "objects"), 1);
    const json_t *finalizing = REPORT("~Noisy", "stack");
    assert_non_null(find(finalizing, "1.running"));
    assert_value("frees the object", "Noisy.Finalized", "1");
    assert_int_equal(census(AT_END, "Noisy", "objects"), 0);

    /* A struct can declare no finalizer, so its box goes at the first collection. */
    assert_int_equal(census("queues the finalizer", "Quiet", "objects"), 1);
    assert_int_equal(census("WaitForPending", "Quiet", "objects"), 0);
    assert_value(AT_END, "Quiet.Disposed", "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_lives_in_the_header),
        cmocka_unit_test(a_fresh_box_protects_nothing),
        cmocka_unit_test(a_collection_keeps_what_the_roots_reach),
        cmocka_unit_test(pinned_and_large_objects_stay_put),
        cmocka_unit_test(weak_references_and_finalizers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
