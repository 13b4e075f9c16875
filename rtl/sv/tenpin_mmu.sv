// The MMU: translates the one or two pages of a request, and only then moves its data, a word at a
// time. A translation that the TLB can give costs no cycle. tenpin_top describes the ports.
module tenpin_mmu #(
    parameter int TlbSets = 16,
    parameter int TlbWays = 4,
    parameter int TlbLru  = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic        req_i,
    input logic        req_write_i,
    input logic        req_user_i,
    input logic        req_physical_i,
    input logic [31:0] req_address_i,
    input logic [12:0] req_size_i,
    input logic [31:0] req_wdata_i,

    output logic        rsp_word_o,
    output logic [31:0] rsp_rdata_o,
    output logic [31:0] rsp_paddr_o,
    output logic        rsp_done_o,
    output logic        rsp_fault_o,
    output logic [ 3:0] rsp_error_o,
    output logic [31:0] rsp_cr2_o,

    input logic        load_cr3_i,
    input logic        invlpg_i,
    input logic [19:0] operand_i,
    input logic        wp_i,

    // To the controller.
    output logic        mem_req_o,
    output logic        mem_write_o,
    output logic [29:0] mem_word_o,
    output logic [ 3:0] mem_bytes_o,
    output logic [31:0] mem_wdata_o,
    input  logic        mem_done_i,
    input  logic [31:0] mem_rdata_i
);
  logic [19:0] cr3_q;
  logic first_known_q, second_known_q;  // this page's frame is latched
  logic [19:0] first_frame_q, second_frame_q;
  logic [10:0] words_q;  // moved so far

  logic [31:0] last_byte;
  logic [19:0] first_page, second_page;
  logic virtual_req, crosses;

  assign last_byte = req_address_i + 32'(req_size_i) - 1;
  assign first_page = req_address_i[31:12];
  assign second_page = last_byte[31:12];
  assign virtual_req = req_i && !req_physical_i;
  assign crosses = first_page[0] != second_page[0];

  // ---- Translation ----

  logic first_hit, second_hit;
  logic [19:0] first_tlb_frame, second_tlb_frame, first_frame, second_frame;
  logic [2:0] first_rights, second_rights, needed_rights;
  logic first_ready, second_ready, walking;

  logic walk_done, walk_fault, walk_global, walk_large, walk_req, walk_write;
  logic [19:0] walk_page, walk_frame;
  logic [ 2:0] walk_rights;
  logic [29:0] walk_word;
  logic [31:0] walk_wdata;

  // {dirty, user, writable}. An entry that lacks one is left to the walker, which alone faults.
  assign needed_rights = {req_write_i, req_user_i, req_write_i && (req_user_i || wp_i)};
  assign first_ready = first_known_q || (first_hit && (needed_rights & ~first_rights) == '0);
  assign second_ready = second_known_q || (second_hit && (needed_rights & ~second_rights) == '0);
  assign first_frame = first_known_q ? first_frame_q : first_tlb_frame;
  assign second_frame = second_known_q ? second_frame_q : second_tlb_frame;

  assign walking = virtual_req && (!first_ready || (crosses && !second_ready));
  assign walk_page = first_ready ? second_page : first_page;

  tenpin_tlb #(
      .Sets(TlbSets),
      .Ways(TlbWays),
      .Lru (TlbLru)
  ) u_tlb (
      .clk_i,
      .rst_ni,
      .first_lookup_i (virtual_req && !first_known_q),
      .first_page_i   (first_page),
      .first_hit_o    (first_hit),
      .first_frame_o  (first_tlb_frame),
      .first_rights_o (first_rights),
      .second_lookup_i(virtual_req && crosses && !second_known_q),
      .second_page_i  (second_page),
      .second_hit_o   (second_hit),
      .second_frame_o (second_tlb_frame),
      .second_rights_o(second_rights),
      .second_counts_i(first_ready),
      .fill_i         (walk_done && !walk_fault),
      .drop_i         (rsp_fault_o),
      .walked_page_i  (walk_page),
      .walked_frame_i (walk_frame),
      .walked_rights_i(walk_rights),
      .walked_global_i(walk_global),
      .walked_large_i (walk_large),
      .flush_i        (load_cr3_i),
      .invlpg_i,
      .invlpg_page_i  (operand_i)
  );

  tenpin_walker u_walker (
      .clk_i,
      .rst_ni,
      .req_i      (walking),
      .directory_i(cr3_q),
      .page_i     (walk_page),
      .write_i    (req_write_i),
      .user_i     (req_user_i),
      .wp_i,
      .done_o     (walk_done),
      .fault_o    (walk_fault),
      .error_o    (rsp_error_o),
      .frame_o    (walk_frame),
      .rights_o   (walk_rights),
      .global_o   (walk_global),
      .large_o    (walk_large),
      .mem_req_o  (walk_req),
      .mem_write_o(walk_write),
      .mem_word_o (walk_word),
      .mem_wdata_o(walk_wdata),
      .mem_done_i,
      .mem_rdata_i
  );

  // ---- Data ----

  logic [10:0] word;  // bits 12:2 of the word's virtual address
  logic [19:0] frame;
  logic [3:0] from_first, to_last;
  logic is_last;

  assign word = req_address_i[12:2] + words_q;
  assign is_last = word == last_byte[12:2];
  assign frame = req_physical_i ? first_page : word[10] == first_page[0] ? first_frame : second_frame;
  assign from_first = words_q == '0 ? 4'b1111 << req_address_i[1:0] : 4'b1111;
  assign to_last = is_last ? 4'b1111 >> ~last_byte[1:0] : 4'b1111;

  assign mem_req_o = walking ? walk_req : req_i;
  assign mem_write_o = walking ? walk_write : req_write_i;
  assign mem_word_o = walking ? walk_word : {frame, word[9:0]};
  assign mem_bytes_o = walking ? 4'b1111 : from_first & to_last;
  assign mem_wdata_o = walking ? walk_wdata : req_wdata_i;

  assign rsp_word_o = mem_done_i && !walking;
  assign rsp_rdata_o = mem_rdata_i;
  assign rsp_paddr_o = {mem_word_o, 2'b00};
  assign rsp_fault_o = walk_done && walk_fault;
  assign rsp_done_o = rsp_fault_o || (rsp_word_o && is_last);
  assign rsp_cr2_o = first_ready ? {second_page, 12'b0} : req_address_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) cr3_q <= '0;
    else if (load_cr3_i) cr3_q <= operand_i;

    if (!rst_ni || rsp_done_o) begin
      first_known_q <= 1'b0;
      second_known_q <= 1'b0;
      words_q <= '0;
    end else if (req_i) begin
      first_known_q <= first_ready || walk_done;
      first_frame_q <= first_ready ? first_frame : walk_frame;
      second_known_q <= first_ready && (second_ready || walk_done);
      second_frame_q <= second_ready ? second_frame : walk_frame;
      if (rsp_word_o) words_q <= words_q + 1'b1;
    end
  end

`ifndef SYNTHESIS  // The handshake.
  always @(posedge clk_i)
    if (rst_ni) begin
      assert (!(virtual_req && (load_cr3_i || invlpg_i)))
      else $error("a strobe during a translated request");
      assert (req_i || !(rsp_word_o || rsp_done_o))
      else $error("a response with no request");
      assert (!rsp_fault_o || (words_q == '0 && !rsp_word_o))
      else $error("a request that faults has moved a word");
    end
`endif
endmodule
