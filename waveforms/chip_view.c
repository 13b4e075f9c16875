#include "waveforms/chip_view.h"

void chip_view_declare(vcd_writer_t *vcd) {
    vcd_enter_scope(vcd, "chip");
    for (pin_t pin = 0; pin < PIN_COUNT; pin++)
        vcd_declare(vcd, pin_name(pin), 1);
    vcd_leave_scope(vcd);
    vcd_end_declarations(vcd);
}

void chip_view_set(vcd_writer_t *vcd, uint64_t time, wires_t pins, uint32_t mask) {
    char *at = vcd_start_changes(vcd, time);
    for (; mask; mask &= mask - 1) {
        unsigned pin = (unsigned)__builtin_ctz(mask);
        at = vcd_put(vcd, at, pin,
                     (wires_t){pins.high >> pin & 1, pins.x >> pin & 1, pins.z >> pin & 1});
    }
    vcd_end_changes(vcd, at);
}
