#include "lib/private.h"

static void on_transfer(void *context, const probe_transfer_t *transfer) {
    const attachment_t *attachment = context;
    cell_place_t place = cell_place(attachment->lanes, transfer->paddr);
    tenpin_transfer_t record = {
        .cycle = transfer->cycle,
        .vaddr = transfer->has_vaddr ? transfer->vaddr : 0,
        .paddr = transfer->paddr,
        .chip = place.chip,
        .a = place.a,
        .data = transfer->data,
        .size = transfer->size,
        .write = transfer->write,
    };
    attachment->theirs->transfer(attachment->theirs->context, &record);
}

static void on_pins(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    const tenpin_probe_t *probe = ((const attachment_t *)context)->theirs;
    tenpin_bus_t bus = {pins_of_wires(pins->d), pins->rank, pins->a,
                        pins->selected,         pins->rd,   pins->wr};
    probe->pins(probe->context, cycle, count, &bus);
}

static attachment_t *find_attachment(tenpin_machine_t *machine, const tenpin_probe_t *probe) {
    for (size_t i = 0; i < MAX_PROBES; i++)
        if (machine->attachments[i].theirs == probe)
            return &machine->attachments[i];
    return NULL;
}

tenpin_status_t tenpin_attach(tenpin_machine_t *machine, const tenpin_probe_t *probe,
                              tenpin_error_t *error) {
    if (!machine || !probe)
        return report_null(error);
    if (find_attachment(machine, probe))
        return report_failure(error, TENPIN_INVALID, "the probe is attached already");
    attachment_t *vacant = find_attachment(machine, NULL);
    if (!vacant)
        return report_failure(error, TENPIN_NO_ROOM, "a machine takes %d probes", MAX_PROBES);
    probe_t ours = {.context = vacant,
                    .transfer = probe->transfer ? on_transfer : NULL,
                    .pins = probe->pins ? on_pins : NULL};
    *vacant = (attachment_t){probe, ours, machine_config(machine->machine)->lanes};
    machine_attach(machine->machine, &vacant->ours);
    return TENPIN_OK;
}

void tenpin_detach(tenpin_machine_t *machine, const tenpin_probe_t *probe) {
    attachment_t *attachment = machine && probe ? find_attachment(machine, probe) : NULL;
    if (!attachment)
        return;
    machine_detach(machine->machine, &attachment->ours);
    attachment->theirs = NULL;
}
