#include "rtl/model.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

#include "rtl/steps.h"

#define TOP_SCOPE "TOP.tenpin_harness.u_top."

static uint32_t chip_count(const machine_config_t *machine) {
    return machine->ram_bytes / CHIP_BYTES;
}

static bool is_dense(const machine_config_t *machine, rtl_board_t board) {
    return board == RTL_BOARD_BY_SIZE ? chip_count(machine) > RTL_MOST_CHIPS
                                      : board == RTL_BOARD_DENSE;
}

const char *rtl_model_omits(const machine_config_t *machine, rtl_board_t board,
                            const char *module) {
    if (!is_dense(machine, board))
        return strcmp(module, "tenpin_board_dense") == 0 ? "--board dense" : NULL;
    bool is_of_chips =
        strcmp(module, "tenpin_chip") == 0 || strcmp(module, "tenpin_board_chips") == 0;
    return is_of_chips ? "--board chips --ram 256K" : NULL;
}

/* Making the chips slow costs speed, and only a module that handles their data can be too quick. */
static uint64_t access_halves(const machine_config_t *machine, const rtl_design_t *design,
                              rule_t rule) {
    return rtl_design_handles_data(design)
               ? half_cycles_in(datasheet[rule].needed, machine->clock_hz)
               : 0;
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
        "TlbSets=%u TlbWays=%u TlbLru=%d AddressAccess=%" PRIu64 " StrobeAccess=%" PRIu64,
        machine->lanes, chip_count(machine) / machine->lanes, is_dense(machine, board),
        timing.address, timing.read_strobe, timing.write_strobe, timing.write_hold,
        machine->tlb_sets, machine->tlb_ways, machine->tlb_policy == TLB_LRU,
        access_halves(machine, build->design, RULE_ADDRESS_ACCESS),
        access_halves(machine, build->design, RULE_OUTPUT_ENABLE));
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
    if (!found(model->dense_cells, TOP_SCOPE "g_dense.u_board", bytes, error))
        return false;
    static const uint8_t zeros[PAGE_BYTES];
    return memcmp(model->dense_cells, zeros, sizeof zeros) == 0 ||
           FAIL(error, "this version of Verilator does not leave the RTL's memory at 0");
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

rtl_model_t *rtl_model_open(const machine_config_t *machine, rtl_board_t board,
                            const rtl_build_t *build, GError **error) {
    g_autofree char *path = rtl_model_build(machine, board, build, error);
    if (!path)
        return NULL;
    g_autoptr(rtl_model_t) model = g_new0(rtl_model_t, 1);
    model->lanes = machine->lanes;
    model->ram_bytes = machine->ram_bytes;
    model->clock_hz = machine->clock_hz;
    model->is_dense = is_dense(machine, board);
    model->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    model->bridge = model->library ? dlsym(model->library, RTL_BRIDGE_SYMBOL) : NULL;
    if (model->bridge)
        return g_steal_pointer(&model);
    g_set_error(error, TENPIN_ERROR, 0, "cannot load the RTL model: %s", dlerror());
    return NULL;
}

static void power_off(rtl_model_t *model) {
    if (model->simulation)
        model->bridge->destroy(g_steal_pointer(&model->simulation));
}

bool rtl_model_power_on(rtl_model_t *model, uint64_t seed, bool is_quiet, GError **error) {
    power_off(model);
    model->simulation = model->bridge->create(&(rtl_start_t){seed, model->clock_hz, is_quiet});
    if (!model->simulation)
        return FAIL(error, "not enough memory for the RTL's board; try a smaller one");
    if (model->is_dense)
        return find_dense(model, model->ram_bytes, error);
    return find_chips(model, model->ram_bytes / CHIP_BYTES, error);
}

void rtl_model_close(rtl_model_t *model) {
    power_off(model);
    if (model->library)
        dlclose(model->library);
    g_free(model);
}
