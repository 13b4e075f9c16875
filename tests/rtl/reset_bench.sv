// Verilator has only 0 and 1. Here registers start as X, which shows a missing reset in every run:
// after one cycle of reset, a walk, a TLB hit and a fault must show no X and give the right data.
module reset_bench #(
    parameter int Lanes = 2
);
  logic clk_i = 1'b0, rst_ni = 1'b0;
  logic req_i = 1'b0, req_write_i, req_physical_i, req_user_i = 1'b1;
  logic [31:0] req_address_i, req_wdata_i;
  logic [12:0] req_size_i = 4;
  logic load_cr3_i = 1'b0, invlpg_i = 1'b0, wp_i = 1'b0;
  logic [19:0] operand_i = '0;
  wire rsp_word_o, rsp_done_o, rsp_fault_o, bus_rd_o, bus_wr_o;
  wire [31:0] rsp_rdata_o, rsp_paddr_o, rsp_cr2_o;
  wire [3:0] rsp_error_o;
  wire [21:0] bus_rank_o;
  wire [9:0] bus_a_o;
  wire [8*Lanes-1:0] bus_d_o;
  wire [Lanes-1:0] bus_selected_o, bus_controller_drives_o, bus_chip_drives_o;

  tenpin_top #(.Lanes(Lanes), .Ranks(8 / Lanes), .TlbSets(1), .TlbWays(2), .TlbLru(1)) u_top (.*);

  int unknowns = 0, wrong = 0;

  task automatic tick;
    #1;
    if (rst_ni && ^{rsp_word_o, rsp_done_o, rsp_fault_o, bus_rank_o, bus_selected_o, bus_a_o,
                    bus_rd_o, bus_wr_o, bus_d_o} === 1'bx)
      unknowns++;
    clk_i = 1'b1;
    #1 clk_i = 1'b0;
  endtask

  task automatic request(input logic physical, input logic write, input logic [31:0] address,
                         input logic [31:0] data, input logic faults);
    {req_i, req_physical_i, req_write_i} = {1'b1, physical, write};
    {req_address_i, req_wdata_i} = {address, data};
    #1;
    repeat (100) if (rsp_done_o !== 1'b1) tick();
    if (rsp_fault_o !== faults || (!write && !faults && rsp_rdata_o !== data)) wrong++;
    tick();
    req_i = 1'b0;
    tick();
  endtask

  initial begin
    tick();
    rst_ni = 1'b1;
    tick();
    if ({bus_rank_o, bus_a_o, bus_selected_o, bus_rd_o, bus_wr_o} !== '0) wrong++;
    // Frame 0 is both the directory and its first table, and pages 1 to 3 all lie in frame 1.
    request(1'b1, 1'b1, 0, 'h0007, 1'b0);
    for (int page = 1; page <= 3; page++) request(1'b1, 1'b1, 4 * page, 'h1007, 1'b0);
    request(1'b0, 1'b1, 'h1010, 'hcafef00d, 1'b0);
    repeat (2) for (int page = 1; page <= 3; page++) request(1'b0, 1'b0, page * 'h1000 + 'h10, 'hcafef00d, 1'b0);
    request(1'b0, 1'b0, 'h3010, 'hcafef00d, 1'b0);
    request(1'b0, 1'b0, 'h4000, 0, 1'b1);
    request(1'b1, 1'b0, 4, 'h1067, 1'b0);
    // Page 3 is in the TLB but no longer in the table, and a reset must forget it.
    request(1'b1, 1'b1, 12, 0, 1'b0);
    request(1'b0, 1'b0, 'h3010, 'hcafef00d, 1'b0);
    rst_ni = 1'b0;
    tick();
    rst_ni = 1'b1;
    request(1'b0, 1'b0, 'h3010, 0, 1'b1);
    $display("%0s - reset leaves no X with %0d lanes (%0d cycles with X, %0d wrong answers)",
             unknowns == 0 && wrong == 0 ? "ok" : "not ok", Lanes, unknowns, wrong);
  end
endmodule
