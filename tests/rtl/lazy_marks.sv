// A faulty stand-in for the controller. It answers a write that sets an A bit at once, and makes it
// only in an idle cycle, so later requests overtake it.
module lazy_marks #(
    parameter int Lanes = 4, AddressCycles = 1, ReadCycles = 1, WriteCycles = 1, HoldCycles = 1
) (
    input logic clk_i, rst_ni, req_i, write_i,
    input logic [29:0] word_i,
    input logic [3:0] bytes_i,
    input logic [31:0] wdata_i,
    output logic done_o, rd_o, wr_o, d_oe_o,
    output logic [31:0] rdata_o,
    output logic [21:0] rank_o,
    output logic [Lanes-1:0] select_o,
    output logic [9:0] a_o,
    output logic [8*Lanes-1:0] d_o,
    input logic [8*Lanes-1:0] d_i
);
  logic full_q, draining_q, done;
  logic [29:0] word_q;
  logic [31:0] wdata_q;
  wire takes = req_i && write_i && wdata_i[5] && !full_q;

  tenpin_controller #(Lanes, AddressCycles, ReadCycles, WriteCycles, HoldCycles) u_plain (
      .req_i(draining_q || (req_i && !takes)),
      .write_i(draining_q || write_i),
      .word_i(draining_q ? word_q : word_i),
      .bytes_i(draining_q ? 4'hf : bytes_i),
      .wdata_i(draining_q ? wdata_q : wdata_i),
      .done_o(done),
      .*
  );
  assign done_o = takes || (done && !draining_q);

  always_ff @(posedge clk_i)
    if (!rst_ni || (draining_q && done)) {full_q, draining_q} <= '0;
    else if (takes) {full_q, word_q, wdata_q} <= {1'b1, word_i, wdata_i};
    else if (full_q && !req_i) draining_q <= 1'b1;
endmodule
