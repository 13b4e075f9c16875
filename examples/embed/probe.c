/* Stores a word on a board with one lane, and watches its bytes reach a chip.
 *     cc probe.c $(pkg-config --cflags --libs tenpin) -o probe */
#include <inttypes.h>
#include <tenpin.h>

static void show(void *stream, const tenpin_transfer_t *transfer) {
    if (transfer->vaddr) /* not the kernel's or the page walker's */
        fprintf(stream, "cycle %" PRIu64 ": %s 0x%02x, chip %u, A=%u\n", transfer->cycle,
                transfer->write ? "write" : "read", transfer->data, transfer->chip, transfer->a);
}

int main(void) {
    tenpin_config_t config = {.ram_bytes = 1 << 20, .lanes = 1};
    tenpin_probe_t probe = {.context = stdout, .transfer = show};
    tenpin_machine_t *machine = NULL;
    tenpin_error_t error;
    uint32_t word = 0x12345678;
    uint8_t byte = 0;
    bool failed = tenpin_machine_create(&machine, &config, &error) ||
                  tenpin_attach(machine, &probe, &error) ||
                  tenpin_map(machine, 0x10000, 4096, TENPIN_READ_WRITE, &error) ||
                  tenpin_store(machine, 0x10000, &word, sizeof word, &error) ||
                  tenpin_load(machine, 0x10003, &byte, sizeof byte, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("the last byte is 0x%02x\n", byte);
    tenpin_machine_destroy(machine);
    return failed;
}
