/* waveforms/transfer_recorder.c: a row for each bus transfer, as CSV or as a listing of pins. */
#include "waveforms/recorder.h"
#include "waveforms/table.h"

typedef struct {
    recorder_t base;
    table_t table;
    uint32_t lanes;
} transfers_t;

static const column_t CSV_COLUMNS[] = {
    {"cycle", 0}, {"op", 0},   {"vaddr", 0}, {"paddr", 0},  {"size", 0},
    {"data", 0},  {"chip", 0}, {"a", 0},     {"origin", 0}, {0},
};

static const column_t LISTING_COLUMNS[] = {
    {"cycle", 9},       {"pin", 3},    {"virtual", 10},
    {"physical", 10},   {"chips", 13}, {"A9..A0", 10},
    {"D, by lane", 11}, {"origin", 6}, {0},
};

/* A transfer's chips are neighbours, from that of its lowest byte. */
static bool is_wanted(const transfers_t *transfers, const probe_transfer_t *transfer,
                      cell_place_t place) {
    uint32_t chip = transfers->base.config.chip;
    return (chip == WHOLE_BUS || chip - place.chip < transfer->size) &&
           recorder_wants(&transfers->base, transfer->has_vaddr, transfer->vaddr, transfer->size);
}

static char *put_csv_cells(table_t *table, char *at, const probe_transfer_t *transfer,
                           cell_place_t place) {
    at = table_decimal(table, at, transfer->size);
    at = table_hex(table, at, true, transfer->data, 2U * transfer->size);
    at = table_decimal(table, at, place.chip);
    return table_decimal(table, at, place.a);
}

/* The highest lane first, so that a whole word reads as its number. */
static char *put_lanes(char *at, const probe_transfer_t *transfer, uint32_t lanes) {
    for (uint32_t lane = lanes; lane-- > 0;) {
        uint32_t byte = lane - transfer->paddr % lanes;
        if (byte >= transfer->size)
            at = put_text(at, "--");
        else if (transfer->unknown >> 8 * byte & 0xff)
            at = put_text(at, "XX");
        else
            at = put_hex(at, transfer->data >> 8 * byte, 2);
        if (lane > 0)
            *at++ = ' ';
    }
    return at;
}

static char *put_pin_cells(transfers_t *transfers, char *at, const probe_transfer_t *transfer,
                           cell_place_t place) {
    table_t *table = &transfers->table;
    at = put_decimal(at, place.chip);
    if (transfer->size > 1)
        at = put_decimal(put_text(at, "-"), place.chip + transfer->size - 1);
    at = table_end_cell(table, at);
    for (unsigned pin = ADDRESS_PINS; pin-- > 0;)
        *at++ = (char)('0' + (place.a >> pin & 1));
    at = table_end_cell(table, at);
    return table_end_cell(table, put_lanes(at, transfer, transfers->lanes));
}

static void on_transfer(void *context, const probe_transfer_t *transfer) {
    transfers_t *transfers = context;
    table_t *table = &transfers->table;
    cell_place_t place = cell_place(transfers->lanes, transfer->paddr);
    if (!is_wanted(transfers, transfer, place))
        return;
    transfers->base.saw_chip = true;
    char *at = table_decimal(table, table_start_row(table), transfer->cycle);
    *at++ = transfer->write ? 'W' : 'R';
    if (!table->csv)
        *at++ = transfer->write ? 'R' : 'D';
    at = table_end_cell(table, at);
    at = table_hex(table, at, transfer->has_vaddr, transfer->vaddr, 8);
    at = table_hex(table, at, true, transfer->paddr, 8);
    at = table->csv ? put_csv_cells(table, at, transfer, place)
                    : put_pin_cells(transfers, at, transfer, place);
    at = table_text(table, at, origin_name(transfer->origin));
    table_end_row(table, at, recorder_site(&transfers->base, transfer->site));
    recorder_check_sink(&transfers->base);
}

recorder_t *transfer_recorder(const recorder_config_t *config) {
    transfers_t *transfers = recorder_create(sizeof *transfers, config);
    transfers->lanes = machine_config(config->machine)->lanes;
    transfers->base.probe.transfer = on_transfer;
    table_begin(&transfers->table, config->sink, config->csv,
                config->csv ? CSV_COLUMNS : LISTING_COLUMNS);
    return &transfers->base;
}
