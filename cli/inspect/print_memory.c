/* cli/inspect/print_memory.c: the reports that show memory word by word. */
#include "cli/inspect/print.h"

enum { USUAL_SLOTS = 16 };

/* A struct's fields follow it, each further in. `role` is the column after the address. */
static void print_value(sheet_t *sheet, const json_t *value, const char *role, int depth) {
    const json_t *fields = json_object_get(value, "fields");
    bool is_open = json_array_size(fields) && *text_at(value, "text") == '{';
    g_autofree char *address = has(value, "address")
                                   ? g_strdup_printf("0x%08x", number_at(value, "address"))
                                   : g_strdup("(unused)");
    sheet_row(sheet, "%s\t%s\t%*s%s\t%s\t%s%s%s%s%s%s", address, role, 2 * depth, "",
              text_at(value, "name"), text_at(value, "type"), is_open ? "" : text_at(value, "text"),
              if_has(value, "target_type", " -> "), text_at(value, "target_type"),
              if_has(value, "preview", " "), text_at(value, "preview"),
              if_has(value, "out_of_scope", "  (out of scope)"));
    FOR_EACH (field, is_open ? fields : NULL)
        print_value(sheet, field, "", depth + 1);
}

static void print_word(sheet_t *sheet, const json_t *word, const char *note) {
    /* Its bytes are listed lowest first. */
    uint32_t reversed = (uint32_t)g_ascii_strtoull(text_at(word, "bytes"), NULL, 16);
    sheet_row(sheet, "0x%08x\t\t%s\t\t0x%08x%s%s", number_at(word, "address"),
              text_at(word, "name"), GUINT32_SWAP_LE_BE(reversed), note,
              *note ? text_at(word, "text") : "");
}

static void print_frame(sheet_t *sheet, const json_t *frame) {
    sheet_row(sheet, "%s  %s", text_at(frame, "method"), sheet_place(sheet, frame));
    const json_t *arguments = json_object_get(frame, "arguments");
    for (size_t i = json_array_size(arguments); i-- > 0;)
        print_value(sheet, json_array_get(arguments, i), "argument", 0);
    print_word(sheet, json_object_get(frame, "return_address"), " -> ");
    print_word(sheet, json_object_get(frame, "saved_frame"), "");
    FOR_EACH (local, json_object_get(frame, "locals"))
        print_value(sheet, local, has(local, "temporary") ? "temporary" : "local", 0);
}

/* The oldest first, so that addresses fall down the sheet. A run of the library's frames is folded
 * into its innermost, which says what the thread is doing. */
static void print_frames(sheet_t *sheet, const json_t *thread) {
    const json_t *frames = json_object_get(thread, "frames");
    size_t folded = 0;
    for (size_t i = json_array_size(frames); i-- > 0;) {
        const json_t *frame = json_array_get(frames, i);
        bool is_at_gap = has(thread, "frames_left_out") && i == json_array_size(frames) / 2;
        if (has(frame, "own") || sheet_limit(sheet, 0)) {
            print_frame(sheet, frame);
        } else if (i && !is_at_gap && !has(json_array_get(frames, i - 1), "own")) {
            folded++;
        } else {
            sheet_row(sheet, "... %zu of the library's frames, down to %s at 0x%08x", folded + 1,
                      text_at(frame, "method"), number_at(frame, "start"));
            folded = 0;
        }
        if (is_at_gap)
            sheet_row(sheet, "... %s more frames ...",
                      sheet_count(sheet, thread, "frames_left_out"));
    }
}

void print_stack(sheet_t *sheet, const json_t *report) {
    FOR_EACH (thread, report) {
        const json_t *frames = json_object_get(thread, "frames");
        sheet_table(sheet, "");
        sheet_row(sheet, "Stack of thread %u%s%s%s%s%s: %uKB, growing down from 0x%08x%s",
                  number_at(thread, "id"), if_has(thread, "name", " "), text_at(thread, "name"),
                  if_has(thread, "running", ", which is running"),
                  if_has(thread, "waits_for", ", which waits for "), text_at(thread, "waits_for"),
                  (number_at(thread, "stack_top") - number_at(thread, "stack_limit")) / 1024,
                  number_at(thread, "stack_top"), json_array_size(frames) ? "" : ", and empty");
        print_frames(sheet, thread);
    }
}

static void print_one_object(sheet_t *sheet, const json_t *object) {
    const char *kind = text_at(object, "kind");
    sheet_table(sheet, "");
    sheet_row(sheet, "%s%s at 0x%08x: %s bytes, generation %u%s%s%s",
              strcmp(kind, "box") ? "" : "Boxed ", text_at(object, "type"),
              number_at(object, "address"), sheet_count(sheet, object, "size"),
              number_at(object, "generation"), if_has(object, "large", ", large"),
              if_has(object, "pinned", ", pinned"),
              strcmp(kind, "damaged") ? "" : ", with a damaged type pointer or length");
    print_word(sheet, json_object_get(object, "header"), "  ");
    print_word(sheet, json_object_get(object, "type_pointer"), " -> type object of ");
    const json_t *length = json_object_get(object, "length");
    if (length)
        print_value(sheet, length, "", 0);
    FOR_EACH (bound, json_object_get(object, "bounds"))
        print_value(sheet, bound, "", 0);
    if (has(object, "preview"))
        sheet_row(sheet, "0x%08x\t\tcharacters\t\t%s",
                  number_at(length, "address") + number_at(length, "size"),
                  text_at(object, "preview"));
    FOR_EACH (field, json_object_get(object, "fields"))
        print_value(sheet, field, "", 0);
    if (has(object, "left_out"))
        sheet_row(sheet, "...\t\t%s more", sheet_count(sheet, object, "left_out"));
}

void print_object(sheet_t *sheet, const json_t *report) {
    const json_t *objects = json_object_get(report, "objects");
    sheet_table(sheet, "");
    if (has(report, "variable"))
        print_value(sheet, json_object_get(report, "variable"), "", 0);
    FOR_EACH (object, objects)
        print_one_object(sheet, object);
    sheet_table(sheet, "");
    if (has(report, "more"))
        sheet_row(sheet, "There are more objects. Choose one with --of, or give --all.");
    else if (!json_array_size(objects) && !has(report, "variable"))
        sheet_row(sheet, "No objects.");
}

static void print_layout(sheet_t *sheet, const json_t *type) {
    const json_t *layout = json_object_get(type, "layout");
    sheet_table(sheet, "rr");
    if (has(type, "value_size"))
        sheet_row(sheet, "A value takes %s bytes%s%s:", sheet_count(sheet, type, "value_size"),
                  if_has(type, "address", ", and a box "),
                  if_has(type, "address", sheet_count(sheet, type, "instance_size")));
    else if (json_array_size(layout))
        sheet_row(sheet, "An instance takes %s bytes%s:", sheet_count(sheet, type, "instance_size"),
                  if_has(type, "element_size", " and its elements"));
    if (json_array_size(layout))
        sheet_row(sheet, "offset\tbytes\t\t");
    FOR_EACH (row, layout) {
        bool is_inherited = has(row, "declared_by") &&
                            strcmp(text_at(row, "declared_by"), text_at(type, "name")) != 0;
        sheet_row(sheet, "%+d\t%u\t%s\t%s\t%s%s", (int)number_at(row, "offset"),
                  number_at(row, "size"), has(row, "padding") ? "(padding)" : text_at(row, "name"),
                  text_at(row, "type"), is_inherited ? "from " : "",
                  is_inherited ? text_at(row, "declared_by") : "");
    }
}

static const char *role_of(const json_t *slot) {
    if (has(slot, "inherited"))
        return "inherited";
    return has(slot, "overrides") ? "override" : if_has(slot, "virtual", "virtual");
}

static void print_slots(sheet_t *sheet, const json_t *type) {
    const json_t *slots = json_object_get(type, "slots");
    size_t most = has(type, "own") ? SIZE_MAX : sheet_limit(sheet, USUAL_SLOTS);
    sheet_table(sheet, "r");
    sheet_row(sheet, "Method table:");
    sheet_row(sheet, "slot\tat\tholds\t\tmethod\t");
    FOR_EACH (slot, slots) {
        if (slot_index < most)
            sheet_row(sheet, "%zu\t0x%08x\t0x%08x\t%s\t%s\t%s", slot_index,
                      number_at(slot, "address"), number_at(slot, "value"),
                      has(slot, "compiled") ? "code" : "stub", text_at(slot, "method"),
                      role_of(slot));
    }
    if (json_array_size(slots) > most)
        sheet_row(sheet, "... and %zu more, which --all shows", json_array_size(slots) - most);
}

static void print_static_values(sheet_t *sheet, const char *type, const json_t *statics) {
    sheet_table(sheet, "");
    if (json_array_size(statics))
        sheet_row(sheet, "Statics of %s:", type);
    FOR_EACH (value, statics)
        print_value(sheet, value, "", 0);
}

void print_type(sheet_t *sheet, const json_t *report) {
    FOR_EACH (type, report) {
        const json_t *bases = json_object_get(type, "bases");
        sheet_table(sheet, "");
        g_autofree char *where = has(type, "address") ? g_strdup_printf("type object at 0x%08x",
                                                                        number_at(type, "address"))
                                                      : g_strdup("no type object yet");
        sheet_row(sheet, "== %s%s %s%s%s; %s ==", if_has(type, "sealed", "sealed "),
                  text_at(type, "kind"), text_at(type, "name"), json_array_size(bases) ? " : " : "",
                  sheet_join(sheet, bases), where);
        print_layout(sheet, type);
        if (has(type, "address"))
            print_slots(sheet, type);
        print_static_values(sheet, text_at(type, "name"), json_object_get(type, "statics"));
    }
    sheet_table(sheet, "");
    if (!json_array_size(report))
        sheet_row(sheet, "No such type is loaded yet.");
}

void print_statics(sheet_t *sheet, const json_t *report) {
    FOR_EACH (type, report)
        print_static_values(sheet, text_at(type, "type"), json_object_get(type, "statics"));
    sheet_table(sheet, "");
    if (!json_array_size(report))
        sheet_row(sheet, "No statics.");
}
