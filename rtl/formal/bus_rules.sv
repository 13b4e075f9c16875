// The bus rules, for anything at all that the MMU may ask, on an 8KB board of chips.
module bus_rules #(
    parameter int Lanes = 4,
    parameter int Cycles = 1  // of each phase
) (
    input logic clk_i,
    input logic req_i,
    input logic req_write_i,
    input logic req_user_i,
    input logic req_physical_i,
    input logic [31:0] req_address_i,
    input logic [12:0] req_size_i,
    input logic [31:0] req_wdata_i,
    input logic load_cr3_i,
    input logic invlpg_i,
    input logic [19:0] operand_i,
    input logic wp_i
);
  logic rst_ni = 1'b0;
  logic [21:0] rank;
  logic [9:0] a;
  logic rd, wr;
  logic [Lanes-1:0] selected, controller_drives, chip_drives;

  tenpin_top #(
      .Lanes(Lanes),
      .Ranks(8 / Lanes),
      .AddressCycles(Cycles),
      .ReadCycles(Cycles),
      .WriteCycles(Cycles),
      .HoldCycles(Cycles),
      .TlbSets(1),
      .TlbWays(1)
  ) u_top (
      .rsp_word_o(),
      .rsp_rdata_o(),
      .rsp_paddr_o(),
      .rsp_done_o(),
      .rsp_fault_o(),
      .rsp_error_o(),
      .rsp_cr2_o(),
      .bus_rank_o(rank),
      .bus_selected_o(selected),
      .bus_a_o(a),
      .bus_rd_o(rd),
      .bus_wr_o(wr),
      .bus_d_o(),
      .bus_controller_drives_o(controller_drives),
      .bus_chip_drives_o(chip_drives),
      .*
  );

  logic [31+Lanes:0] address_q;
  logic wr_q, rd_q;

  always_ff @(posedge clk_i) begin
    rst_ni <= 1'b1;
    address_q <= {rank, selected, a};
    wr_q <= rst_ni && wr;
    rd_q <= rst_ni && rd;
  end

  // tenpin_board_chips adds one_chip_drives: no two chips ever drive the same lane.
  always @*
    if (rst_ni) begin
      never_rd_with_wr : assert (!(rd && wr));
      // The controller also stays off D for a cycle after a read, while the chips let go.
      one_driver_on_d : assert (controller_drives == '0 || (chip_drives == '0 && !rd_q));
      // From the cycle before a strobe to its end, and for one cycle after WR.
      address_stable : assert (!(rd || wr || wr_q) || address_q == {rank, selected, a});
    end
endmodule
