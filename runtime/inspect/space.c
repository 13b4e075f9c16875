/* inspect/space.c: the address space, and the way from one address to its cells. */
#include "mmu/machine.h"
#include "runtime/inspect/view.h"

static const char *page_state_name(page_info_t page) {
    static const char *const NAMES[] = {[PAGE_FREE] = "unmapped",
                                        [PAGE_RESERVED] = "reserved",
                                        [PAGE_ON_DEMAND] = "on demand",
                                        [PAGE_IN_CHIPS] = "chips",
                                        [PAGE_IN_SWAP] = "swap"};
    return page.state > PAGE_RESERVED && page.protection == PROTECT_GUARD ? "guard"
                                                                          : NAMES[page.state];
}

typedef struct {
    json_t *runs, *run; /* `runs` may be NULL */
    const char *run_state;
    vaddr_t run_start, run_end;
    uint32_t counts[PAGE_IN_SWAP + 1];
} survey_t;

static void survey_page(survey_t *survey, vaddr_t address, page_info_t page) {
    survey->counts[page.state] += page.protection != PROTECT_GUARD;
    if (!survey->runs || page.state <= PAGE_RESERVED)
        return;
    const char *state = page_state_name(page);
    if (address != survey->run_end || state != survey->run_state || page.state == PAGE_IN_CHIPS) {
        survey->run = add_item(survey->runs);
        survey->run_state = state;
        set_number(survey->run, "start", survey->run_start = address);
        set_text(survey->run, "state", state);
        if (page.state == PAGE_IN_CHIPS)
            set_number(survey->run, "frame", page.frame);
    }
    survey->run_end = address + PAGE_BYTES;
    set_number(survey->run, "pages", (survey->run_end - survey->run_start) / PAGE_BYTES);
}

static void add_region(runtime_t *rt, json_t *list, region_t region, const char *from,
                       bool with_runs) {
    json_t *report = add_item(list);
    int64_t end = (int64_t)region.address + region.size;
    set_text(report, "name", region.name);
    set_number(report, "start", region.address);
    set_number(report, "end", end);
    set_text(report, "from", from);
    bool is_used = strcmp(from, "nothing") != 0;
    if (is_used && region.address >= HEAP_BASE)
        set_text(report, "grows", region.address == HEAP_BASE ? "up" : "down");
    survey_t survey = {.runs = with_runs ? add_list(report, "runs") : NULL};
    /* Most of the heap's addresses lie in this gap, which has no committed page. */
    range_t gap = {rt->heap->committed_end, large_floor(rt->heap)};
    for (vaddr_t page = region.address; is_used && page < end;) {
        survey_page(&survey, page, process_query(rt->process, page));
        page = range_holds(gap, page) ? gap.end : page + PAGE_BYTES;
    }
    set_number(report, "in_chips", survey.counts[PAGE_IN_CHIPS]);
    set_number(report, "in_swap", survey.counts[PAGE_IN_SWAP]);
    set_number(report, "on_demand", survey.counts[PAGE_ON_DEMAND]);
}

json_t *inspect_map(runtime_t *rt, bool with_runs) {
    json_t *list = json_array();
    add_region(rt, list, (region_t){0, USER_BASE, "never mapped"}, "nothing", with_runs);
    for (vaddr_t at = USER_BASE; at < USER_END;) {
        region_t region;
        if (!process_find_region(rt->process, at, &region))
            region = (region_t){.address = USER_END};
        const char *from = region.address < UNMANAGED_BASE ? "image" : "run time";
        if (region.address > at) {
            region = (region_t){at, region.address - at, "free"};
            from = "nothing";
        }
        add_region(rt, list, region, from, with_runs);
        at += region.size;
    }
    add_region(rt, list, (region_t){USER_END, USER_END, "supervisor only"}, "nothing", with_runs);
    return list;
}

static void append_stack_part(runtime_t *rt, GString *text, vaddr_t address) {
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; i < threads->len; i++)
        for (frame_t *frame = ((thread_t *)threads->pdata[i])->frame; frame; frame = frame->caller)
            if (has_guest_frame(frame) &&
                range_holds((range_t){frame->registers[REGISTER_SP], frame_end(frame)}, address))
                append_frame_part(rt, text, frame, address);
}

static void append_type_part(runtime_t *rt, GString *text, vaddr_t address) {
    for (vaddr_t at = 0; !text->len && (at = inspect_next_type(rt, at, false));) {
        const type_t *type = type_at_or_null(rt, at);
        const char *name = inspect_type_name(rt, type);
        if (address - at < type_object_bytes(rt, type))
            g_string_printf(text, "the type object of %s", name);
        for (uint32_t i = 0; type->fields && i < type->fields->count; i++) {
            const field_t *field = &type->fields->items[i];
            if (is_stored_static(field) && field->address &&
                address - field->address < type_size(rt, field->type))
                g_string_printf(text, "the static %s.%s", name, field_name(rt, field));
        }
    }
}

static void describe_contents(runtime_t *rt, json_t *report, vaddr_t address) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_stack_part(rt, text, address);
    append_type_part(rt, text, address);
    object_info_t info;
    if (!text->len && inspect_object_at(rt, inspect_object_containing(rt, address), &info)) {
        g_string_append(text, info.type ? inspect_type_name(rt, info.type) : "?");
        append_part_of(rt, text, &info, address);
        g_string_append_printf(text, ", in the object at 0x%08x", info.address);
    }
    set_text(report, "holds", text->len ? text->str : NULL);
}

static void describe_walk(const machine_t *machine, json_t *list, page_walk_t walk) {
    for (uint32_t i = 0; i < walk.level_count; i++) {
        page_walk_level_t level = walk.levels[i];
        /* A broken chip may have damaged the directory, so that it points past the board. */
        if (level.address >= machine_config(machine)->ram_bytes)
            return;
        json_t *report = add_item(list);
        set_text(report, "level", i == 0 ? "directory" : "table");
        set_number(report, "address", level.address);
        set_number(report, "value", level.entry);
        json_t *flags = add_list(report, "flags");
        for (unsigned bit = 0; bit < PAGE_SHIFT; bit++)
            if (entry_flag_name(level.entry, bit))
                json_array_append_new(flags, json_string(entry_flag_name(level.entry, bit)));
    }
}

static void describe_cells(const machine_t *machine, json_t *cells, paddr_t first, uint32_t count) {
    for (paddr_t physical = first; physical - first < count; physical++) {
        cell_place_t place = cell_place(machine_config(machine)->lanes, physical);
        json_t *cell = add_item(cells);
        set_number(cell, "physical", physical);
        set_number(cell, "chip", place.chip);
        set_number(cell, "a", place.a);
        set_number(cell, "value", machine_cells(machine)[physical]);
    }
}

json_t *inspect_page(runtime_t *rt, vaddr_t address) {
    const machine_t *machine = rt->port->machine;
    page_info_t page = process_query(rt->process, address);
    json_t *report = json_object();
    set_text(report, "state", address >= USER_END ? "kernel" : page_state_name(page));
    set_number(report, "tlb_set", (address >> PAGE_SHIFT) % machine_config(machine)->tlb_sets);
    set_flag(report, "in_tlb", process_tlb_holds(rt->process, address));
    describe_walk(machine, add_list(report, "walk"), process_peek_walk(rt->process, address));
    if (page.state == PAGE_IN_CHIPS)
        set_number(report, "frame", page.frame);
    return report;
}

json_t *inspect_translate(runtime_t *rt, vaddr_t address, uint32_t size) {
    page_info_t page = process_query(rt->process, address);
    json_t *report = json_object();
    region_t region;
    set_number(report, "address", address);
    set_number(report, "size", size);
    if (process_find_region(rt->process, address, &region) && region.address <= address)
        set_text(report, "region", region.name);
    describe_contents(rt, report, address);
    set_number(report, "directory", directory_index(address));
    set_number(report, "table", table_index(address));
    set_number(report, "offset", page_offset(address));
    json_object_update_new(report, inspect_page(rt, address));
    if (page.state == PAGE_IN_CHIPS) {
        paddr_t physical = page.frame * PAGE_BYTES + page_offset(address);
        set_number(report, "physical", physical);
        describe_cells(rt->port->machine, add_list(report, "cells"), physical,
                       bytes_in_page(address, size));
    }
    return report;
}
