/* lib/private.h: what the library's files share. They only check arguments and convert types. */
#pragma once
#include "lib/tenpin.h"
#include "mmu/kernel/process.h"
#include "mmu/machine.h"

typedef struct {
    const tenpin_probe_t *theirs; /* NULL while the slot is free */
    probe_t ours;
    uint32_t lanes;
} attachment_t;

struct tenpin_machine {
    machine_t *machine;
    process_t *process; /* made at first use, so that a program costs what `tenpin run` says */
    attachment_t attachments[MAX_PROBES];
};

/* Fills *error unless it is NULL, and returns `status`. */
__attribute__((format(printf, 3, 4))) tenpin_status_t
report_failure(tenpin_error_t *error, tenpin_status_t status, const char *format, ...);

static inline tenpin_status_t report_null(tenpin_error_t *error) {
    report_failure(error, TENPIN_INVALID, "an argument is NULL");
    return TENPIN_INVALID;
}

/* TENPIN_OK while the machine runs. */
tenpin_status_t report_halt(const tenpin_machine_t *machine, tenpin_error_t *error);

tenpin_status_t add_process(tenpin_machine_t *machine, process_t **process, tenpin_error_t *error);

static inline tenpin_pins_t pins_of_wires(wires_t wires) {
    return (tenpin_pins_t){wires.high | wires.x, wires.x | wires.z};
}
