#include "waveforms/pin_text.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

pin_group_t pin_group_by_name(const char *name) {
    if (g_ascii_strcasecmp(name, "A") == 0)
        return (pin_group_t){PIN_A0, ADDRESS_PINS};
    if (g_ascii_strcasecmp(name, "D") == 0)
        return (pin_group_t){PIN_D0, DATA_PINS};
    const char *dash = strchr(name, '-');
    g_autofree char *start = g_strndup(name, dash ? (size_t)(dash - name) : strlen(name));
    pin_t first = pin_by_name(start);
    pin_t last = dash ? pin_by_name(dash + 1) : first;
    bool is_run = first < last && last < PIN_RD && (first < PIN_D0) == (last < PIN_D0);
    if (first == PIN_COUNT || (dash && !is_run))
        return (pin_group_t){0};
    return (pin_group_t){first, last - first + 1};
}

short_text_t wires_text(wires_t wires, unsigned count) {
    short_text_t result = {"0b"};
    uint32_t all = UINT32_MAX >> (32 - count);
    if (count == 1 || (wires.x & all) == all || (wires.z & all) == all)
        return (short_text_t){{"01XZ"[wires_get(wires, 0)]}};
    if (((wires.x | wires.z) & all) == 0)
        snprintf(result.text, sizeof result.text, "0x%0*x", (int)(count + 3) / 4 % 16,
                 wires.high & all);
    else
        for (unsigned i = 0; i < count; i++)
            result.text[2 + i] = "01XZ"[wires_get(wires, count - 1 - i)];
    return result;
}

short_text_t nanoseconds_text(picoseconds_t time) {
    short_text_t result;
    int length = snprintf(result.text, sizeof result.text, "%" PRIu64 ".%03u", time / 1000,
                          (unsigned)(time % 1000));
    while (result.text[length - 1] == '0')
        length--;
    result.text[result.text[length - 1] == '.' ? length - 1 : length] = '\0';
    return result;
}
