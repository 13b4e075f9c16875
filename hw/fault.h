/* hw/fault.h: ways to break a board. */
#pragma once
#include "hw/message.h"
#include "hw/pins.h"

typedef enum {
    FAULT_STUCK, /* stuck:CHIP:PIN=0|1    inside the chip, from the start */
    FAULT_FLIP,  /* flip:PADDR:BIT@CYCLE  one bit of one cell, once */
    FAULT_POWER, /* power:CHIP@CYCLE      a momentary loss: every cell is X until written */
} fault_kind_t;

typedef struct {
    fault_kind_t kind;
    uint32_t chip;
    pin_t pin;
    bool level;
    uint32_t paddr, bit;
    uint64_t cycle;
} fault_t;

/* Reads one of the forms above. Numbers are decimal, or hexadecimal after 0x, and a cycle may
 * end in K, M or G. */
bool fault_parse(const char *text, fault_t *fault, message_t *error);
