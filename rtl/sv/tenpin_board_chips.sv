// The memory board with one instance for each chip. Chip number rank * Lanes + lane sits on byte
// `lane` of D. All chips share A; the decoder passes RD and WR only to the selected ones.
module tenpin_board_chips #(
    parameter int Lanes = 4,
    parameter int Ranks = 2
) (
    input  logic [       21:0] rank_i,
    input  logic [  Lanes-1:0] select_i,    // the lanes of that rank that take part
    output logic [  Lanes-1:0] selected_o,  // those of them that have a chip
    input  logic [        9:0] a_i,
    input  logic               rd_i,
    input  logic               wr_i,
    input  logic [8*Lanes-1:0] d_i,
    output logic [8*Lanes-1:0] d_o,         // zero in lanes that no chip drives
    output logic [  Lanes-1:0] d_oe_o
);
  assign selected_o = 32'(rank_i) < Ranks ? select_i : '0;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    for (genvar rank = 0; rank < Ranks; rank++) begin : g_rank
      logic selected, driving;
      logic [7:0] data;
      logic [8:0] wired;  // {driving, data} of this chip and all before it on the lane

      assign selected = rank_i == 22'(rank) && selected_o[lane];

      tenpin_chip u_chip (
          .a_i   (a_i),
          .rd_i  (rd_i && selected),
          .wr_i  (wr_i && selected),
          .d_i   (d_i[8*lane+:8]),
          .d_o   (data),
          .d_oe_o(driving)
      );

      if (rank == 0) begin : g_first
        assign wired = {driving, data};
      end else begin : g_next
        assign wired = {driving, data} | g_rank[rank-1].wired;
      end
    end

    assign {d_oe_o[lane], d_o[8*lane+:8]} = g_rank[Ranks-1].wired;
  end

`ifdef FORMAL
  logic [Lanes*Ranks-1:0] clash;
  for (genvar chip = 0; chip < Lanes * Ranks; chip++) begin : g_clash
    if (chip < Lanes) assign clash[chip] = 1'b0;
    else
      assign clash[chip] = g_lane[chip%Lanes].g_rank[chip/Lanes].driving &&
          g_lane[chip%Lanes].g_rank[chip/Lanes-1].wired[8];
  end
  always @* one_chip_drives : assert (clash == '0);
`endif
endmodule
