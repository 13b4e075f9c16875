/* rtl/model.h: the Verilated RTL of one machine, loaded into this process. */
#pragma once
#include "mmu/machine.h"
#include "rtl/bridge/abi.h"
#include "rtl/design/build.h"

typedef enum { RTL_BOARD_BY_SIZE, RTL_BOARD_CHIPS, RTL_BOARD_DENSE } rtl_board_t;

/* Verilator slows sharply with the number of instances. */
enum { RTL_MOST_CHIPS = 256 };

typedef struct {
    const rtl_bridge_t *bridge;
    rtl_simulation_t *simulation;
    void *library;
    uint32_t lanes, ram_bytes;
    uint64_t clock_hz;
    bool is_dense;
    uint8_t *dense_cells; /* by physical address; NULL on a board of chips */
    uint8_t *chip_cells[RTL_MOST_CHIPS];
} rtl_model_t;

/* Each form of the board leaves out the other's modules. If this module is one of those, returns
 * the options that would take it in, and otherwise NULL. */
const char *rtl_model_omits(const machine_config_t *machine, rtl_board_t board, const char *module);

/* Builds the RTL with the machine's size, lanes, wait states and TLB, unless that has been done,
 * and returns the path of the shared object. The caller frees it. */
char *rtl_model_build(const machine_config_t *machine, rtl_board_t board, const rtl_build_t *build,
                      GError **error);

/* The same, and then loads it. */
rtl_model_t *rtl_model_open(const machine_config_t *machine, rtl_board_t board,
                            const rtl_build_t *build, GError **error);
void rtl_model_close(rtl_model_t *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rtl_model_t, rtl_model_close)

/* Readies it for its first cycle, with random registers. Any earlier run is lost. */
bool rtl_model_power_on(rtl_model_t *model, uint64_t seed, bool is_quiet, GError **error);

static inline uint8_t *rtl_model_cell(const rtl_model_t *model, paddr_t address) {
    if (model->dense_cells)
        return model->dense_cells + address;
    cell_place_t place = cell_place(model->lanes, address);
    return model->chip_cells[place.chip] + place.a;
}
