// The memory board as one array, which simulates at the same speed whatever its size. It has the
// ports and the behaviour of tenpin_board_chips.
module tenpin_board_dense #(
    parameter int Lanes = 4,
    parameter int Ranks = 2
) (
    input  logic [       21:0] rank_i,
    input  logic [  Lanes-1:0] select_i,
    output logic [  Lanes-1:0] selected_o,
    input  logic [        9:0] a_i,
    input  logic               rd_i,
    input  logic               wr_i,
    input  logic [8*Lanes-1:0] d_i,
    output logic [8*Lanes-1:0] d_o,
    output logic [  Lanes-1:0] d_oe_o
);
  localparam int RankBits = Ranks > 1 ? $clog2(Ranks) : 1;

  // Two dimensions, because a flat array of 2GB is more than Verilator accepts.
  logic [8*Lanes-1:0] cells[Ranks][1024];
  logic [RankBits-1:0] rank;

`ifndef SYNTHESIS
`ifndef VERILATOR  // which clears every array by itself
  initial for (int r = 0; r < Ranks; r++) for (int a = 0; a < 1024; a++) cells[r][a] = '0;
`endif
`endif

  function automatic logic [8*Lanes-1:0] bits_of(input logic [Lanes-1:0] lanes);
    for (int lane = 0; lane < Lanes; lane++) bits_of[8*lane+:8] = {8{lanes[lane]}};
  endfunction

  assign rank = rank_i[RankBits-1:0];
  assign selected_o = 32'(rank_i) < Ranks ? select_i : '0;

  always_ff @(negedge wr_i)
    if (selected_o != '0)
      cells[rank][a_i] <= (cells[rank][a_i] & ~bits_of(selected_o)) | (d_i & bits_of(selected_o));

  assign d_oe_o = rd_i ? selected_o : '0;
  assign d_o = d_oe_o != '0 ? cells[rank][a_i] & bits_of(d_oe_o) : '0;
endmodule
