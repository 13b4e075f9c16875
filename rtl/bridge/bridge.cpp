// Presents the Verilated harness through abi.h. It is compiled into each model.
#include "Vmodel.h"
#include "Vmodel___024root.h"
#include "verilated_syms.h"

#include "abi.h"

#include <memory>
#include <stdexcept>

struct rtl_simulation {
    VerilatedContext context;
    std::unique_ptr<Vmodel> model;
    std::string why_stopped;
    bool started = false;
};

static rtl_simulation_t *create() try {
    auto simulation = std::make_unique<rtl_simulation>();
    simulation->context.threads(1);
    simulation->model = std::make_unique<Vmodel>(&simulation->context);
    return simulation.release();
} catch (const std::bad_alloc &) {
    return nullptr;
}

static void destroy(rtl_simulation_t *simulation) {
    Verilated::threadContextp(&simulation->context);
    delete simulation;
}

static inline void set_clock(Vmodel &model, int level) {
    model.clk_i = level;
#if VERILATOR_VERSION_INTEGER == 5006000
    Vmodel___024root___eval(model.rootp); // a fifth faster without eval()'s care for threads
#else
    model.eval();
#endif
}

static bool step(rtl_simulation_t *simulation, const rtl_inputs_t *in, rtl_outputs_t *out) try {
    Vmodel &model = *simulation->model;
    if (VL_UNLIKELY(!simulation->started)) {
        Verilated::threadContextp(&simulation->context);
        model.eval();
        simulation->started = true;
    }
    model.command_i = in->command;
    model.address_i = in->address;
    model.wdata_i = in->wdata;
    model.operand_i = in->operand;
    set_clock(model, 1);
    set_clock(model, 0);
    *out = {model.d_o,     model.place_o, model.status_o,
            model.error_o, model.rdata_o, model.address_o};
    return true;
} catch (const std::exception &stop) {
    simulation->why_stopped = stop.what();
    return false;
}

static const char *why_stopped(const rtl_simulation_t *simulation) {
    return simulation->why_stopped.c_str();
}

// Verilator 5.006 cannot find an array of two dimensions by name at run time, so the compiler does.
#define DENSE_CELLS tenpin_harness__DOT__u_top__DOT__g_dense__DOT__u_board__DOT__cells

template <typename Root>
static auto array_in(const Root *root, size_t bytes) -> decltype(&root->DENSE_CELLS) {
    return sizeof root->DENSE_CELLS == bytes ? &root->DENSE_CELLS : nullptr;
}

static const void *array_in(const void *, size_t) {
    return nullptr;
}

static const uint8_t *dense_cells(const rtl_simulation_t *simulation, size_t bytes) {
    return reinterpret_cast<const uint8_t *>(array_in(simulation->model->rootp, bytes));
}

static const uint8_t *chip_cells(const rtl_simulation_t *simulation, const char *name,
                                 size_t bytes) {
    const VerilatedScope *scope = simulation->context.scopeFind(name);
    const VerilatedVar *array = scope ? scope->varFind("cells") : nullptr;
    if (!array || array->totalSize() != bytes)
        return nullptr;
    return static_cast<const uint8_t *>(array->datap());
}

extern "C" __attribute__((visibility("default"))) const rtl_bridge_t tenpin_rtl_bridge = {
    create, destroy, step, why_stopped, dense_cells, chip_cells};
