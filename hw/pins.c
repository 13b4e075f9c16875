#include "hw/pins.h"

#include <strings.h>

const char *pin_name(pin_t pin) {
    static const char *const names[PIN_COUNT] = {
        "A0", "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "A9",  "D0",
        "D1", "D2", "D3", "D4", "D5", "D6", "D7", "RD", "WR", "VCC", "GND",
    };
    return names[pin];
}

pin_t pin_by_name(const char *name) {
    pin_t pin = PIN_A0;
    while (pin < PIN_COUNT && strcasecmp(name, pin_name(pin)) != 0)
        pin++;
    return pin;
}
