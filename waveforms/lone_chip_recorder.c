/* waveforms/lone_chip_recorder.c: the pins of a chip that is on no board, in continuous time. */
#include "waveforms/chip_view.h"
#include "waveforms/pin_text.h"
#include "waveforms/recorder.h"
#include "waveforms/table.h"

typedef struct {
    picoseconds_t time;
    wires_t pins;
} moment_t;

/* The timescale follows from all the times, so the moments are kept until the end. They are no more
 * than a few for each line of a script, which is in memory too. */
typedef struct {
    recorder_t base;
    GArray *moments;
    picoseconds_t tick;
} lone_waveform_t;

static void keep_moment(recorder_t *recorder, picoseconds_t time, wires_t pins, uint32_t site) {
    (void)site;
    lone_waveform_t *waveform = (lone_waveform_t *)recorder;
    GArray *moments = waveform->moments;
    if (g_array_index(moments, moment_t, moments->len - 1).time != time)
        g_array_set_size(moments, moments->len + 1);
    g_array_index(moments, moment_t, moments->len - 1) = (moment_t){time, pins};
    waveform->tick = MIN(waveform->tick, vcd_tick_for(time));
}

static void write_moments(recorder_t *recorder) {
    lone_waveform_t *waveform = (lone_waveform_t *)recorder;
    vcd_writer_t vcd;
    vcd_begin(&vcd, recorder->config.sink, waveform->tick, "a lone chip");
    chip_view_declare(&vcd);
    for (guint i = 0; i < waveform->moments->len; i++) {
        const moment_t *moment = &g_array_index(waveform->moments, moment_t, i);
        chip_view_set(&vcd, moment->time / waveform->tick, moment->pins, PINS_ALL);
    }
    vcd_mark_time(&vcd, vcd.time + 1); /* or a viewer would not show the last levels */
    g_array_unref(waveform->moments);
}

recorder_t *lone_chip_waveform(const recorder_config_t *config) {
    lone_waveform_t *waveform = recorder_create(sizeof *waveform, config);
    waveform->base.lone_chip = keep_moment;
    waveform->base.finish = write_moments;
    waveform->tick = vcd_tick_for(0);
    waveform->moments = g_array_new(FALSE, FALSE, sizeof(moment_t));
    moment_t floating = {0, {.z = PINS_ALL}};
    g_array_append_val(waveform->moments, floating);
    return &waveform->base;
}

typedef struct {
    recorder_t base;
    table_t table;
    wires_t pins;
} lone_table_t;

/* After the time, each is the name of a group of pins. */
static const column_t COLUMNS[] = {
    {"ns", 9}, {"VCC", 3}, {"GND", 3}, {"RD", 2}, {"WR", 2}, {"A", 12}, {"D", 10}, {0},
};

static void write_row(recorder_t *recorder, picoseconds_t time, wires_t pins, uint32_t site) {
    lone_table_t *lone = (lone_table_t *)recorder;
    table_t *table = &lone->table;
    if (!wires_differ(pins, lone->pins))
        return;
    lone->pins = pins;
    char *at = table_text(table, table_start_row(table), nanoseconds_text(time).text);
    for (const column_t *column = COLUMNS + 1; column->name; column++) {
        pin_group_t group = pin_group_by_name(column->name);
        at = table_text(table, at, wires_text(pin_group_get(group, pins), group.count).text);
    }
    table_end_row(table, at, recorder_site(recorder, site));
}

recorder_t *lone_chip_table(const recorder_config_t *config) {
    lone_table_t *lone = recorder_create(sizeof *lone, config);
    lone->base.lone_chip = write_row;
    lone->pins = (wires_t){.z = PINS_ALL};
    table_begin(&lone->table, config->sink, config->csv, COLUMNS);
    return &lone->base;
}
