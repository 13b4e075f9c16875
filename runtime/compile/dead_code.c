/* compile/dead_code.c: finds the loops and handlers that a folded branch has cut off.
 *
 * The pass skips other dead code by itself, because nothing flows to it. These two are entered from
 * further down, or by an exception, so the pass would take them for live. */
#include "runtime/compile/lowering.h"

static bool protects_nothing(const lowering_t *l, const il_clause_t *clause) {
    if (clause->try_end > l->il_offset)
        return false;
    for (uint32_t offset = clause->try_start; offset < clause->try_end; offset++)
        if (l->labels[offset].is_lowered)
            return false;
    return true;
}

/* The end of the loop that starts here, and of all that overlap it; 0 if live code enters them. */
static uint32_t end_of_dead_loop(const lowering_t *l) {
    uint32_t start = l->il_offset;
    uint32_t end = l->labels[start].loop_end;
    for (uint32_t offset = start; offset < end; offset++) {
        if (l->labels[offset].has_stack)
            return 0;
        end = MAX(end, l->labels[offset].loop_end);
    }
    for (uint32_t i = 0; i < l->source.clause_count; i++) {
        const il_clause_t *clause = &l->source.clauses[i];
        if (clause->handler_end > start && clause_entry(clause) < end &&
            clause->handler_start >= start && (clause->try_start < start || clause->try_end > end))
            return 0;
    }
    return end;
}

bool is_cut_off(lowering_t *l) {
    const label_t *label = &l->labels[l->il_offset];
    if (!l->has_folded_branch || l->is_reachable || label->has_stack)
        return false;
    if (l->il_offset < l->dead_until)
        return true;
    for (uint32_t i = 0; i < l->source.clause_count; i++) {
        const il_clause_t *clause = &l->source.clauses[i];
        if (clause->handler_start == l->il_offset || clause_entry(clause) == l->il_offset)
            return protects_nothing(l, clause);
    }
    if (!label->loop_end || (l->dead_until = end_of_dead_loop(l)))
        return true;
    /* The loop lives, but only the dead code above it could tell what its stack holds. */
    if (label->is_entered_from_above)
        l->must_keep_dead_code = true;
    return false;
}
