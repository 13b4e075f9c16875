#include "runtime/memory/ranges.h"

range_set_t *range_set_new(vaddr_t start, vaddr_t end) {
    range_set_t *set = g_array_new(false, false, sizeof(range_t));
    range_set_give(set, start, end - start);
    return set;
}

vaddr_t range_set_take(range_set_t *set, uint32_t size, vaddr_t floor) {
    for (guint i = set->len; i-- > 0;) {
        range_t *range = &g_array_index(set, range_t, i);
        if (range->end - range->start < size)
            continue;
        vaddr_t start = range->end - size;
        if (start < floor)
            return 0;
        range->end = start;
        if (range->start == start)
            g_array_remove_index(set, i);
        return start;
    }
    return 0;
}

void range_set_give(range_set_t *set, vaddr_t start, uint32_t size) {
    range_t merged = {start, start + size};
    guint at = set->len;
    while (at > 0 && g_array_index(set, range_t, at - 1).start > start)
        at--;
    if (at < set->len && g_array_index(set, range_t, at).start == merged.end) {
        merged.end = g_array_index(set, range_t, at).end;
        g_array_remove_index(set, at);
    }
    if (at > 0 && g_array_index(set, range_t, at - 1).end == merged.start)
        g_array_index(set, range_t, at - 1).end = merged.end;
    else
        g_array_insert_val(set, at, merged);
}
