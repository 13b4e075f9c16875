// Stands in for a clocked CPU around tenpin_top, and packs its ports into the words of abi.h.
// Every input is registered, so Verilator evaluates the design's logic only once a cycle.
module tenpin_harness #(
    parameter int Lanes = 4,
    parameter int Ranks = 2,
    parameter int Dense = 0,
    parameter int AddressCycles = 1,
    parameter int ReadCycles = 1,
    parameter int WriteCycles = 1,
    parameter int HoldCycles = 1,
    parameter int TlbSets = 16,
    parameter int TlbWays = 4,
    parameter int TlbLru = 0,
    // The chips' two access times, in half cycles. With 0, the data is good at once.
    parameter int AddressAccess = 0,
    parameter int StrobeAccess = 0
) (
    input  logic        clk_i,
    input  logic [20:0] command_i,
    input  logic [31:0] address_i,
    input  logic [31:0] wdata_i,
    input  logic [19:0] operand_i,
    output logic [31:0] d_o,
    output logic [31:0] place_o,
    output logic [13:0] status_o,
    output logic [ 3:0] error_o,
    output logic [31:0] rdata_o,
    output logic [31:0] address_o
);
  bit [20:0] command_q;  // starts as 0, and so in reset
  logic [31:0] address_q, wdata_q;
  logic [19:0] operand_q;

  always_ff @(posedge clk_i) begin
    command_q <= command_i;
    address_q <= address_i;
    wdata_q   <= wdata_i;
    operand_q <= operand_i;
  end

  logic rd, wr, word, done, fault;
  logic [Lanes-1:0] selected, controller_drives, chip_drives;
  logic [8*Lanes-1:0] d;
  logic [21:0] rank;
  logic [9:0] a;
  logic [31:0] paddr, cr2;

  tenpin_top #(
      .Lanes(Lanes),
      .Ranks(Ranks),
      .Dense(Dense),
      .AddressCycles(AddressCycles),
      .ReadCycles(ReadCycles),
      .WriteCycles(WriteCycles),
      .HoldCycles(HoldCycles),
      .TlbSets(TlbSets),
      .TlbWays(TlbWays),
      .TlbLru(TlbLru)
  ) u_top (
      .clk_i,
      .req_size_i             (command_q[12:0]),
      .req_i                  (command_q[13]),
      .req_write_i            (command_q[14]),
      .req_user_i             (command_q[15]),
      .req_physical_i         (command_q[16]),
      .load_cr3_i             (command_q[17]),
      .invlpg_i               (command_q[18]),
      .wp_i                   (command_q[19]),
      .rst_ni                 (command_q[20]),
      .req_address_i          (address_q),
      .req_wdata_i            (wdata_q),
      .operand_i              (operand_q),
      .rsp_word_o             (word),
      .rsp_rdata_o            (rdata_o),
      .rsp_paddr_o            (paddr),
      .rsp_done_o             (done),
      .rsp_fault_o            (fault),
      .rsp_error_o            (error_o),
      .rsp_cr2_o              (cr2),
      .bus_rank_o             (rank),
      .bus_selected_o         (selected),
      .bus_a_o                (a),
      .bus_rd_o               (rd),
      .bus_wr_o               (wr),
      .bus_d_o                (d),
      .bus_controller_drives_o(controller_drives),
      .bus_chip_drives_o      (chip_drives)
  );

  // Verilated chips answer at once. Real ones do not, so tenpin_top inverts these wires on their
  // way to the controller, and a design that samples D too soon reads wrong data.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [8*Lanes-1:0] unsettled;
  /* verilator lint_on UNUSEDSIGNAL */

  if (AddressAccess == 0) begin : g_instant
    assign unsettled = '0;
  end else begin : g_access_time
    // Each `wait` is the number of half cycles after this one that must still pass.
    bit [9:0] a_q;
    bit [21:0] rank_q;
    bit [Lanes-1:0] drives_q;
    int a_wait, a_wait_q;

    assign a_wait = a != a_q ? AddressAccess - 1 : a_wait_q;
    always @(posedge clk_i or negedge clk_i) begin
      {a_q, rank_q, drives_q} <= {a, rank, chip_drives};
      a_wait_q <= a_wait > 0 ? a_wait - 1 : 0;
    end

    for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
      int rd_wait, rd_wait_q;

      assign rd_wait = !drives_q[lane] || rank != rank_q ? StrobeAccess - 1 : rd_wait_q;
      always @(posedge clk_i or negedge clk_i) rd_wait_q <= rd_wait > 0 ? rd_wait - 1 : 0;
      assign unsettled[8*lane+:8] = {8{chip_drives[lane] && (a_wait > 0 || rd_wait > 0)}};
    end
  end

  logic [Lanes-1:0] driven;
  logic contention;
  assign driven = controller_drives | chip_drives;
  assign contention = (controller_drives & chip_drives) != '0;

  assign d_o = 32'(d);
  assign place_o = {rank, a};
  assign status_o = {
    fault, done, word, contention, wr, rd, 4'(driven), 4'(selected)
  };
  assign address_o = fault ? cr2 : paddr;
endmodule
