// The whole memory system, as a CPU sees it: MMU, controller and board.
//
// The CPU raises req_i and holds the request until a rising edge samples rsp_done_o high; the next
// request may start in the next cycle. Data moves one aligned 32-bit word at a time, lowest first,
// with the byte at address N in bits 8 * (N % 4) and up. Each cycle with rsp_word_o high ends one
// word, and the CPU then puts the next on req_wdata_i. A request that faults moves none.
//
// `tenpin compare` reads the cells through the instance names g_chips.u_board and g_dense.u_board.
module tenpin_top #(
    parameter int Lanes = 4,
    parameter int Ranks = 2,  // of Lanes KB each
    parameter int Dense = 0,
    parameter int AddressCycles = 1,
    parameter int ReadCycles = 1,
    parameter int WriteCycles = 1,
    parameter int HoldCycles = 1,
    parameter int TlbSets = 16,
    parameter int TlbWays = 4,
    parameter int TlbLru = 0
) (
    input logic clk_i,
    input logic rst_ni,  // synchronous

    input logic        req_i,
    input logic        req_write_i,
    input logic        req_user_i,
    input logic        req_physical_i,  // is not translated, and stays within one frame
    input logic [31:0] req_address_i,
    input logic [12:0] req_size_i,      // 1 to 4096 bytes
    input logic [31:0] req_wdata_i,

    output logic        rsp_word_o,
    output logic [31:0] rsp_rdata_o,  // with rsp_word_o, on a read
    output logic [31:0] rsp_paddr_o,  // with rsp_word_o: where the word is
    output logic        rsp_done_o,   // with the last word, or with a fault
    output logic        rsp_fault_o,
    output logic [ 3:0] rsp_error_o,  // with rsp_fault_o: the page-fault error code
    output logic [31:0] rsp_cr2_o,    // with rsp_fault_o

    // One-cycle strobes, never during a request that is translated.
    input logic        load_cr3_i,
    input logic        invlpg_i,
    input logic [19:0] operand_i,   // with either strobe: bits 31:12 of the address
    input logic        wp_i,        // CR0.WP; changes only between requests

    // The bus, for whoever watches it.
    output logic [       21:0] bus_rank_o,
    output logic [  Lanes-1:0] bus_selected_o,
    output logic [        9:0] bus_a_o,
    output logic               bus_rd_o,
    output logic               bus_wr_o,
    output logic [8*Lanes-1:0] bus_d_o,                  // zero in lanes that float
    output logic [  Lanes-1:0] bus_controller_drives_o,
    output logic [  Lanes-1:0] bus_chip_drives_o
);
  logic mem_req, mem_write, mem_done;
  logic [29:0] mem_word;
  logic [ 3:0] mem_bytes;
  logic [31:0] mem_wdata, mem_rdata;

  logic [Lanes-1:0] select;
  logic [8*Lanes-1:0] controller_d, to_chips, from_chips, to_controller;
  logic controller_d_oe;

  tenpin_mmu #(
      .TlbSets(TlbSets),
      .TlbWays(TlbWays),
      .TlbLru (TlbLru)
  ) u_mmu (
      .mem_req_o  (mem_req),
      .mem_write_o(mem_write),
      .mem_word_o (mem_word),
      .mem_bytes_o(mem_bytes),
      .mem_wdata_o(mem_wdata),
      .mem_done_i (mem_done),
      .mem_rdata_i(mem_rdata),
      .*
  );

  tenpin_controller #(
      .Lanes(Lanes),
      .AddressCycles(AddressCycles),
      .ReadCycles(ReadCycles),
      .WriteCycles(WriteCycles),
      .HoldCycles(HoldCycles)
  ) u_controller (
      .clk_i,
      .rst_ni,
      .req_i   (mem_req),
      .write_i (mem_write),
      .word_i  (mem_word),
      .bytes_i (mem_bytes),
      .wdata_i (mem_wdata),
      .done_o  (mem_done),
      .rdata_o (mem_rdata),
      .rank_o  (bus_rank_o),
      .select_o(select),
      .a_o     (bus_a_o),
      .rd_o    (bus_rd_o),
      .wr_o    (bus_wr_o),
      .d_o     (controller_d),
      .d_oe_o  (controller_d_oe),
      .d_i     (to_controller)
  );

  assign bus_controller_drives_o = controller_d_oe ? select : '0;
  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    assign to_chips[8*lane+:8] = bus_controller_drives_o[lane] ? controller_d[8*lane+:8] : '0;
  end
  assign bus_d_o = to_chips | from_chips;

`ifdef TENPIN_COMPARE  // As with real chips, the data is wrong until their access time has passed.
  assign to_controller = from_chips ^ tenpin_harness.unsettled;
`else
  assign to_controller = from_chips;
`endif

  if (Dense != 0) begin : g_dense
    tenpin_board_dense #(
        .Lanes(Lanes),
        .Ranks(Ranks)
    ) u_board (
        .rank_i    (bus_rank_o),
        .select_i  (select),
        .selected_o(bus_selected_o),
        .a_i       (bus_a_o),
        .rd_i      (bus_rd_o),
        .wr_i      (bus_wr_o),
        .d_i       (to_chips),
        .d_o       (from_chips),
        .d_oe_o    (bus_chip_drives_o)
    );
  end else begin : g_chips
    tenpin_board_chips #(
        .Lanes(Lanes),
        .Ranks(Ranks)
    ) u_board (
        .rank_i    (bus_rank_o),
        .select_i  (select),
        .selected_o(bus_selected_o),
        .a_i       (bus_a_o),
        .rd_i      (bus_rd_o),
        .wr_i      (bus_wr_o),
        .d_i       (to_chips),
        .d_o       (from_chips),
        .d_oe_o    (bus_chip_drives_o)
    );
  end
endmodule
