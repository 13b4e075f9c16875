#include "hw/fault.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each of these moves *text past what it accepts. */

static bool take(const char **text, const char *expected) {
    size_t length = strlen(expected);
    if (strncasecmp(*text, expected, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool take_number(const char **text, uint64_t *value) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *value = strtoull(*text, &end, strncasecmp(*text, "0x", 2) == 0 ? 16 : 10);
    *text = end;
    return errno == 0;
}

static bool take_up_to(const char **text, uint32_t most, uint32_t *value) {
    uint64_t wide;
    if (!take_number(text, &wide) || wide > most)
        return false;
    *value = wide;
    return true;
}

static bool take_pin(const char **text, pin_t *pin) {
    for (*pin = PIN_A0; *pin < PIN_COUNT; (*pin)++)
        if (take(text, pin_name(*pin)))
            return true;
    return false;
}

static bool take_level(const char **text, bool *level) {
    *level = take(text, "=1");
    return *level || take(text, "=0");
}

static uint64_t take_scale(const char **text) {
    if (take(text, "K"))
        return 1000;
    if (take(text, "M"))
        return 1000000;
    return take(text, "G") ? 1000000000 : 1;
}

static bool take_cycle(const char **text, uint64_t *cycle) {
    return take(text, "@") && take_number(text, cycle) &&
           !__builtin_mul_overflow(*cycle, take_scale(text), cycle);
}

bool fault_parse(const char *text, fault_t *fault, message_t *error) {
    const char *rest = text;
    const char *form = "stuck:CHIP:PIN=0|1, flip:PADDR:BIT@CYCLE or power:CHIP@CYCLE";
    bool valid = false;
    *fault = (fault_t){.kind = FAULT_STUCK};
    if (take(&rest, "stuck:")) {
        form = "stuck:CHIP:PIN=0|1, where PIN is A0 to A9, D0 to D7, RD, WR, VCC or GND";
        valid = take_up_to(&rest, UINT32_MAX, &fault->chip) && take(&rest, ":") &&
                take_pin(&rest, &fault->pin) && take_level(&rest, &fault->level);
    } else if (take(&rest, "flip:")) {
        form = "flip:PADDR:BIT@CYCLE, where BIT is 0 to 7";
        fault->kind = FAULT_FLIP;
        valid = take_up_to(&rest, UINT32_MAX, &fault->paddr) && take(&rest, ":") &&
                take_up_to(&rest, 7, &fault->bit) && take_cycle(&rest, &fault->cycle);
    } else if (take(&rest, "power:")) {
        form = "power:CHIP@CYCLE";
        fault->kind = FAULT_POWER;
        valid = take_up_to(&rest, UINT32_MAX, &fault->chip) && take_cycle(&rest, &fault->cycle);
    }
    return (valid && *rest == '\0') ||
           refuse(error, "the fault '%.100s' is not of the form %s", text, form);
}
