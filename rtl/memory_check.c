#include "rtl/memory_check.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rtl/difference.h"

uint32_t memory_entry(const rtl_model_t *rtl, paddr_t address) {
    uint32_t entry = 0;
    if (address >= rtl->ram_bytes)
        return 0;
    if (rtl->dense_cells)
        memcpy(&entry, rtl->dense_cells + address, sizeof entry);
    else
        for (uint32_t byte = 0; byte < ENTRY_BYTES; byte++)
            entry |= (uint32_t)*rtl_model_cell(rtl, address + byte) << 8 * byte;
    return entry;
}

/* Reading a frame that the machine has not touched would cost host time. */
static const uint8_t *frame_in_model(const machine_t *machine, uint32_t frame) {
    static const uint8_t untouched[PAGE_BYTES];
    bool is_touched = machine && machine_frame_touched(machine, frame);
    return is_touched ? machine_cells(machine) + ((size_t)frame << PAGE_SHIFT) : untouched;
}

bool memory_frame_agrees(const rtl_model_t *rtl, const machine_t *machine, uint32_t frame,
                         rtl_verdict_t *verdict) {
    paddr_t start = frame << PAGE_SHIFT;
    const uint8_t *model = frame_in_model(machine, frame);
    if (rtl->dense_cells && memcmp(model, rtl->dense_cells + start, PAGE_BYTES) == 0)
        return true;
    for (uint32_t offset = 0; offset < PAGE_BYTES; offset++) {
        uint8_t theirs = *rtl_model_cell(rtl, start + offset);
        if (theirs != model[offset])
            return verdict &&
                   differ_in_cell(verdict, rtl->lanes, start + offset, model[offset], theirs);
    }
    return true;
}

bool memory_agrees(const rtl_model_t *rtl, const machine_t *machine, rtl_verdict_t *verdict) {
    /* Most of a board is never used, and with huge pages that part is read without page faults. */
    if (rtl->dense_cells)
        madvise(rtl->dense_cells - (uintptr_t)rtl->dense_cells % sysconf(_SC_PAGESIZE),
                rtl->ram_bytes, MADV_HUGEPAGE);
    for (uint32_t frame = 0; frame < rtl->ram_bytes / PAGE_BYTES; frame++)
        if (!memory_frame_agrees(rtl, machine, frame, verdict))
            return false;
    return true;
}

void memory_restore(const rtl_model_t *rtl, const machine_t *machine, uint32_t place) {
    uint64_t start = (uint64_t)place * rtl->lanes;
    for (uint64_t at = start; at < start + rtl->lanes && at < rtl->ram_bytes; at++)
        *rtl_model_cell(rtl, at) = frame_in_model(machine, at >> PAGE_SHIFT)[page_offset(at)];
}
