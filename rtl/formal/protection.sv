// No user access reaches a supervisor page, whatever the memory returns and however late.
//
// The supervisor's pages are taken to be those in the upper half of physical memory. The one thing
// assumed of the page tables is that they map these with U/S clear, at either level.
module protection #(
    parameter int TlbSets = 2,
    parameter int TlbWays = 2,
    parameter int TlbLru  = 0
) (
    input logic clk_i,
    input logic [48:0] next_request_i,
    input logic [31:0] req_wdata_i,
    input logic load_cr3_i,
    input logic invlpg_i,
    input logic [19:0] operand_i,
    input logic wp_i,
    input logic mem_ready_i,
    input logic [31:0] mem_rdata_i
);
  localparam int Present = 0, User = 2, Large = 7;

  // A CPU that keeps to the handshake.
  logic rst_ni = 1'b0;
  logic req_i = 1'b0, req_write_i, req_user_i, req_physical_i;
  logic [31:0] req_address_i;
  logic [12:0] req_size_i;
  logic rsp_word_o, rsp_done_o, mem_req_o, mem_write_o, mem_done_i;
  logic [29:0] mem_word_o;

  always_ff @(posedge clk_i) begin
    rst_ni <= 1'b1;
    if (!req_i || rsp_done_o)
      {req_i, req_write_i, req_user_i, req_physical_i, req_size_i, req_address_i} <= next_request_i;
  end
  assign mem_done_i = mem_req_o && mem_ready_i;

  tenpin_mmu #(
      .TlbSets(TlbSets),
      .TlbWays(TlbWays),
      .TlbLru (TlbLru)
  ) u_mmu (
      .rsp_rdata_o(),
      .rsp_paddr_o(),
      .rsp_fault_o(),
      .rsp_error_o(),
      .rsp_cr2_o(),
      .mem_bytes_o(),
      .mem_wdata_o(),
      .*
  );

  // Follows the walks from outside: a read that is not data is an entry.
  logic entry_read, is_leaf, for_user;
  logic in_table_q = 1'b0, directory_user_q;

  assign entry_read = mem_done_i && !mem_write_o && !rsp_word_o;
  assign is_leaf = in_table_q || mem_rdata_i[Large];
  assign for_user = mem_rdata_i[User] && (!in_table_q || directory_user_q);

  always_ff @(posedge clk_i)
    if (entry_read) begin
      in_table_q <= !is_leaf && mem_rdata_i[Present];
      directory_user_q <= for_user;
    end

  always @* begin
    if (entry_read && is_leaf && for_user) assume (!mem_rdata_i[31]);
    if (rst_ni && rsp_word_o && req_user_i && !req_physical_i)
      no_user_access_to_supervisor_page : assert (!mem_word_o[29]);
  end
endmodule
