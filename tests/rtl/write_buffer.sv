// A correct controller with other latencies: it answers a write at once and carries it out later,
// through the project's controller under the name plain_controller.
module tenpin_controller #(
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
  logic full_q, done;
  logic [29:0] word_q;
  logic [3:0] bytes_q;
  logic [31:0] wdata_q;

  plain_controller #(Lanes, AddressCycles, ReadCycles, WriteCycles, HoldCycles) u_plain (
      .req_i(full_q || (req_i && !write_i)),
      .write_i(full_q),
      .word_i(full_q ? word_q : word_i),
      .bytes_i(full_q ? bytes_q : bytes_i),
      .wdata_i(wdata_q),
      .done_o(done),
      .*
  );
  assign done_o = !full_q && req_i && (write_i || done);

  always_ff @(posedge clk_i)
    if (!rst_ni) full_q <= 1'b0;
    else if (full_q) full_q <= !done;
    else {full_q, word_q, bytes_q, wdata_q} <= {req_i && write_i, word_i, bytes_i, wdata_i};
endmodule
