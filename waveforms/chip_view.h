/* waveforms/chip_view.h: one chip's 22 pins in a VCD, as 1-bit wires in a single scope, which is
 * the only form that sigrok reads. */
#pragma once
#include "waveforms/vcd_writer.h"

/* Makes all the declarations of a writer that has just begun. */
void chip_view_declare(vcd_writer_t *vcd);

/* Sets the pins in `mask`. */
void chip_view_set(vcd_writer_t *vcd, uint64_t time, wires_t pins, uint32_t mask);
