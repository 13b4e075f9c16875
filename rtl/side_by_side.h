/* rtl/side_by_side.h: the waveform of a difference. */
#pragma once
#include "io/sink.h"
#include "mmu/machine.h"
#include "rtl/verdict.h"

/* Writes the verdict's last cycles as a VCD, with the two buses in the scopes model and rtl. */
void rtl_write_side_by_side(sink_t *sink, const rtl_verdict_t *verdict,
                            const machine_config_t *machine);
