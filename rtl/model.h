/* rtl/model.h: the Verilated RTL of one machine, loaded and ready for its first cycle. */
#pragma once
#include "mmu/machine.h"
#include "rtl/bridge/abi.h"
#include "rtl/build.h"

typedef enum { RTL_BOARD_BY_SIZE, RTL_BOARD_CHIPS, RTL_BOARD_DENSE } rtl_board_t;

/* Verilator slows sharply with the number of instances. */
enum { RTL_MOST_CHIPS = 256 };

typedef struct {
    const rtl_bridge_t *bridge;
    rtl_simulation_t *simulation;
    void *library;
    uint32_t lanes;
    uint64_t clock_hz;
    const uint8_t *dense_cells; /* by physical address; NULL on a board of chips */
    const uint8_t *chip_cells[RTL_MOST_CHIPS];
} rtl_model_t;

/* Each form of the board leaves out the other's modules. If this file is one of those, returns the
 * options that would take it in, and otherwise NULL. */
const char *rtl_model_omits(const machine_config_t *machine, rtl_board_t board, const char *file);

/* Builds the RTL with the machine's size, lanes, wait states and TLB, unless that has been done,
 * and returns the path of the shared object. The caller frees it. */
char *rtl_model_build(const machine_config_t *machine, rtl_board_t board, const rtl_build_t *build,
                      GError **error);

/* The same, and then loads it. The model takes the board's size in host memory. */
rtl_model_t *rtl_model_open(const machine_config_t *machine, rtl_board_t board,
                            const rtl_build_t *build, GError **error);
void rtl_model_close(rtl_model_t *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rtl_model_t, rtl_model_close)

/* The cells of one frame, in place or gathered into `buffer`. */
const uint8_t *rtl_model_frame(const rtl_model_t *model, uint32_t frame,
                               uint8_t buffer[static PAGE_BYTES]);
