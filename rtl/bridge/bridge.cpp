// Presents the Verilated harness through abi.h. It is compiled into each model.
#include "Vmodel.h"
#include "Vmodel___024root.h"
#include "verilated_syms.h"

#include "abi.h"
#include "manners.h"

#include <cmath>
#include <memory>

struct rtl_simulation {
    VerilatedContext context;
    std::unique_ptr<Vmodel> model;
    design_manners manners{};
    std::string why_stopped;
    uint64_t clock_hz = 0;
    double ticks_in_half = 0; // of the design's time precision
    int64_t halves = 0;
    uint32_t out_of_reset = ~0U; // that bit of the last command; neither value before the first
};

enum initial_values { ZEROS = 0, RANDOM = 2 }; // as Verilator numbers them

// Verilator's library finds the simulation through the thread that calls it.
static void enter(rtl_simulation_t *simulation) {
    Verilated::threadContextp(&simulation->context);
    manners = &simulation->manners;
}

static std::unique_ptr<rtl_simulation> power_on(const rtl_start_t &start, initial_values values) {
    auto simulation = std::make_unique<rtl_simulation>();
    VerilatedContext &context = simulation->context;
    simulation->manners.is_quiet = start.is_quiet;
    simulation->clock_hz = start.clock_hz;
    context.threads(1);
    context.randReset(values);
    // Verilator takes a positive int, and for 0 it would pick a seed of its own.
    context.randSeed(1 + int((start.seed + 1) * 0x9e3779b97f4a7c15U >> 34));
    simulation->model = std::make_unique<Vmodel>(&context);
    Vmodel &model = *simulation->model;
    model.clk_i = model.command_i = model.address_i = model.wdata_i = model.operand_i = 0;
    simulation->ticks_in_half = std::pow(10, -context.timeprecision()) / 2 / start.clock_hz;
    return simulation;
}

static rtl_simulation_t *create(const rtl_start_t *start) try {
    return power_on(*start, RANDOM).release();
} catch (const std::bad_alloc &) {
    return nullptr;
}

static void destroy(rtl_simulation_t *simulation) {
    enter(simulation);
    simulation->model.reset();
    manners = nullptr;
    delete simulation;
}

// A failure at time 0 may come from random registers, or from an initial block that rejects a
// parameter. Only the second kind also happens in a copy whose registers are all 0.
static void run_initial_blocks(rtl_simulation_t *simulation) {
    simulation->manners.is_resetting = true;
    enter(simulation);
    simulation->model->eval();
    if (!simulation->manners.was_excused)
        return;
    struct come_back {
        rtl_simulation_t *to;
        ~come_back() {
            enter(to);
        }
    } afterwards{simulation};
    auto copy = power_on({0, simulation->clock_hz, simulation->manners.is_quiet}, ZEROS);
    enter(copy.get());
    copy->model->eval();
}

static void follow_reset(rtl_simulation_t *simulation, uint32_t out_of_reset) {
    if (simulation->halves == 0)
        run_initial_blocks(simulation);
    simulation->out_of_reset = out_of_reset;
    simulation->manners.is_resetting = !out_of_reset;
}

static inline rtl_half_t run_half(rtl_simulation_t *simulation, int clock) {
    Vmodel &model = *simulation->model;
    simulation->context.time(int64_t(double(simulation->halves++) * simulation->ticks_in_half));
    model.clk_i = clock;
#if VERILATOR_VERSION_INTEGER == 5006000
    Vmodel___024root___eval(model.rootp); // a fifth faster without eval()'s care for threads
#else
    model.eval();
#endif
    return {model.d_o, model.place_o, model.status_o};
}

static bool step(rtl_simulation_t *simulation, const rtl_inputs_t *in, rtl_outputs_t *out) try {
    Vmodel &model = *simulation->model;
    if (VL_UNLIKELY((in->command & RTL_OUT_OF_RESET) != simulation->out_of_reset))
        follow_reset(simulation, in->command & RTL_OUT_OF_RESET);
    model.command_i = in->command;
    model.address_i = in->address;
    model.wdata_i = in->wdata;
    model.operand_i = in->operand;
    out->early = run_half(simulation, 1);
    out->late = run_half(simulation, 0);
    out->error = model.error_o;
    out->rdata = model.rdata_o;
    out->address = model.address_o;
    return true;
} catch (const std::exception &stop) {
    simulation->why_stopped = stop.what();
    return false;
}

static bool finish(rtl_simulation_t *simulation) try {
    enter(simulation);
    simulation->model->final();
    return true;
} catch (const design_finished &) {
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
static auto array_in(Root *root, size_t bytes) -> decltype(&root->DENSE_CELLS) {
    return sizeof root->DENSE_CELLS == bytes ? &root->DENSE_CELLS : nullptr;
}

static void *array_in(const void *, size_t) {
    return nullptr;
}

static uint8_t *dense_cells(const rtl_simulation_t *simulation, size_t bytes) {
    return reinterpret_cast<uint8_t *>(array_in(simulation->model->rootp, bytes));
}

static uint8_t *chip_cells(const rtl_simulation_t *simulation, const char *name, size_t bytes) {
    const VerilatedScope *scope = simulation->context.scopeFind(name);
    const VerilatedVar *array = scope ? scope->varFind("cells") : nullptr;
    if (!array || array->totalSize() != bytes)
        return nullptr;
    return static_cast<uint8_t *>(array->datap());
}

static bool write_coverage(rtl_simulation_t *simulation, const char *path) try {
#if VM_COVERAGE
    simulation->context.coveragep()->write(path);
#endif
    return VM_COVERAGE;
} catch (const std::exception &) {
    return false;
}

extern "C" __attribute__((visibility("default"))) const rtl_bridge_t tenpin_rtl_bridge = {
    create, destroy, step, finish, why_stopped, dense_cells, chip_cells, write_coverage};
