// tracer INPUTS VCD: Verilator's own tracing, as the peer of `tenpin trace`. It feeds the harness
// the inputs that lockstep_bench recorded, dumps once a cycle, and prints the number of cycles.
#include "Vtenpin_harness.h"
#include "verilated_vcd_c.h"

#include "rtl/bridge/abi.h"

#include <cstdio>

int main(int argc, char **argv) {
    std::FILE *inputs = argc == 3 ? std::fopen(argv[1], "rb") : nullptr;
    if (!inputs)
        return 1;
    Verilated::traceEverOn(true);
    Vtenpin_harness model;
    VerilatedVcdC vcd;
    model.trace(&vcd, 1);
    vcd.open(argv[2]);
    uint64_t cycles = 0;
    static rtl_inputs_t batch[4096];
    while (size_t count = std::fread(batch, sizeof *batch, std::size(batch), inputs)) {
        for (const rtl_inputs_t *in = batch; in < batch + count; in++) {
            model.command_i = in->command;
            model.address_i = in->address;
            model.wdata_i = in->wdata;
            model.operand_i = in->operand;
            for (int level : {1, 0}) {
                model.clk_i = level;
                model.eval();
            }
            vcd.dump(cycles++);
        }
    }
    vcd.close();
    std::printf("%llu\n", static_cast<unsigned long long>(cycles));
}
