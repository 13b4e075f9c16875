#include <glib.h>

#include "lib/private.h"

const char *tenpin_version(void) {
    return TENPIN_VERSION;
}

tenpin_status_t report_failure(tenpin_error_t *error, tenpin_status_t status, const char *format,
                               ...) {
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (const char *bad; !g_utf8_validate(error->message, -1, &bad);)
        error->message[bad - error->message] = '?';
    return status;
}

tenpin_status_t report_halt(const tenpin_machine_t *machine, tenpin_error_t *error) {
    if (!machine_halted(machine->machine))
        return TENPIN_OK;
    return report_failure(error, TENPIN_HALTED, "%s", machine_halt_reason(machine->machine));
}
