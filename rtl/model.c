#include "rtl/model.h"

#include <dlfcn.h>
#include <string.h>

#define TOP_SCOPE "TOP.tenpin_harness.u_top."

static uint32_t chip_count(const machine_config_t *machine) {
    return machine->ram_bytes / CHIP_BYTES;
}

static bool is_dense(const machine_config_t *machine, rtl_board_t board) {
    return board == RTL_BOARD_BY_SIZE ? chip_count(machine) > RTL_MOST_CHIPS
                                      : board == RTL_BOARD_DENSE;
}

const char *rtl_model_omits(const machine_config_t *machine, rtl_board_t board, const char *file) {
    if (!is_dense(machine, board))
        return strcmp(file, "tenpin_board_dense.sv") == 0 ? "--board dense" : NULL;
    bool is_of_chips =
        strcmp(file, "tenpin_chip.sv") == 0 || strcmp(file, "tenpin_board_chips.sv") == 0;
    return is_of_chips ? "--board chips --ram 256K" : NULL;
}

char *rtl_model_build(const machine_config_t *machine, rtl_board_t board, const rtl_build_t *build,
                      GError **error) {
    if (board == RTL_BOARD_CHIPS && chip_count(machine) > RTL_MOST_CHIPS) {
        g_set_error(error, TENPIN_ERROR, 0,
                    "a board with one instance for each chip holds at most %dK; a larger one must "
                    "be dense",
                    RTL_MOST_CHIPS);
        return NULL;
    }
    bus_timing_t timing = bus_timing_for(machine->clock_hz, machine->forced_timing);
    g_autofree char *list = g_strdup_printf(
        "Lanes=%u Ranks=%u Dense=%d AddressCycles=%u ReadCycles=%u WriteCycles=%u HoldCycles=%u "
        "TlbSets=%u TlbWays=%u TlbLru=%d",
        machine->lanes, chip_count(machine) / machine->lanes, is_dense(machine, board),
        timing.address, timing.read_strobe, timing.write_strobe, timing.write_hold,
        machine->tlb_sets, machine->tlb_ways, machine->tlb_policy == TLB_LRU);
    g_auto(GStrv) parameters = g_strsplit(list, " ", -1);
    return rtl_build(build, (const char *const *)parameters, error);
}

static bool found(const uint8_t *cells, const char *scope, size_t bytes, GError **error) {
    return cells ||
           FAIL(error,
                "the RTL's memory cannot be compared: %s has no array named 'cells' of %zu bytes",
                scope, bytes);
}

static bool find_dense(rtl_model_t *model, size_t bytes, GError **error) {
    model->dense_cells = model->bridge->dense_cells(model->simulation, bytes);
    return found(model->dense_cells, TOP_SCOPE "g_dense.u_board", bytes, error);
}

static bool find_chips(rtl_model_t *model, uint32_t chips, GError **error) {
    for (uint32_t chip = 0; chip < chips; chip++) {
        g_autofree char *scope =
            g_strdup_printf(TOP_SCOPE "g_chips.u_board.g_lane[%u].g_rank[%u].u_chip",
                            chip % model->lanes, chip / model->lanes);
        model->chip_cells[chip] = model->bridge->chip_cells(model->simulation, scope, CHIP_BYTES);
        if (!found(model->chip_cells[chip], scope, CHIP_BYTES, error))
            return false;
    }
    return true;
}

static bool load(rtl_model_t *model, const char *path, GError **error) {
    model->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    model->bridge = model->library ? dlsym(model->library, RTL_BRIDGE_SYMBOL) : NULL;
    if (!model->bridge)
        return FAIL(error, "cannot load the RTL model: %s", dlerror());
    model->simulation = model->bridge->create();
    return model->simulation ||
           FAIL(error, "not enough memory for the RTL's board; try a smaller one");
}

rtl_model_t *rtl_model_open(const machine_config_t *machine, rtl_board_t board,
                            const rtl_build_t *build, GError **error) {
    g_autofree char *path = rtl_model_build(machine, board, build, error);
    if (!path)
        return NULL;
    rtl_model_t *model = g_new0(rtl_model_t, 1);
    model->lanes = machine->lanes;
    model->clock_hz = machine->clock_hz;
    if (load(model, path, error) &&
        (is_dense(machine, board) ? find_dense(model, machine->ram_bytes, error)
                                  : find_chips(model, chip_count(machine), error)))
        return model;
    rtl_model_close(model);
    return NULL;
}

void rtl_model_close(rtl_model_t *model) {
    if (model->simulation)
        model->bridge->destroy(model->simulation);
    if (model->library)
        dlclose(model->library);
    g_free(model);
}

const uint8_t *rtl_model_frame(const rtl_model_t *model, uint32_t frame,
                               uint8_t buffer[static PAGE_BYTES]) {
    paddr_t start = frame << PAGE_SHIFT;
    if (model->dense_cells)
        return model->dense_cells + start;
    for (uint32_t offset = 0; offset < PAGE_BYTES; offset++) {
        cell_place_t place = cell_place(model->lanes, start + offset);
        buffer[offset] = model->chip_cells[place.chip][place.a];
    }
    return buffer;
}
