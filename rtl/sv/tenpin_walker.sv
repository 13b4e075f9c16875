// Walks Intel's two-level page tables, and sets their A and D bits.
//
//    31        22 21      13 12 11  9  8   7   6   5  4 3   2     1    0
//   +------------+----------+--+-----+---+----+---+---+---+-----+-----+---+
//   | frame, or table          |     | G | PS | D | A |   | U/S | R/W | P |   an entry
//   | 4MB frame  | reserved |  |     | G | 1  | D | A |   | U/S | R/W | P |   a directory entry
//   +------------+----------+--+-----+---+----+---+---+---+-----+-----+---+   with PS set
//
// The request holds until a rising edge samples done_o high, which it is in the last cycle of the
// walk's last memory access. The other results are valid with done_o.
module tenpin_walker (
    input logic clk_i,
    input logic rst_ni,

    input logic        req_i,
    input logic [19:0] directory_i,  // the frame that CR3 names
    input logic [19:0] page_i,
    input logic        write_i,
    input logic        user_i,
    input logic        wp_i,

    output logic        done_o,
    output logic        fault_o,
    output logic [ 3:0] error_o,   // {RSVD, U/S, W/R, P}
    output logic [19:0] frame_o,
    output logic [ 2:0] rights_o,  // {dirty, user, writable}, the last two of both levels
    output logic        global_o,
    output logic        large_o,

    // Whole words, with the controller's handshake.
    output logic        mem_req_o,
    output logic        mem_write_o,
    output logic [29:0] mem_word_o,
    output logic [31:0] mem_wdata_o,
    input  logic        mem_done_i,
    input  logic [31:0] mem_rdata_i
);
  localparam int Present = 0, Writable = 1, User = 2, Accessed = 5, Dirty = 6, Large = 7;
  localparam int Global = 8;

  logic in_table_q;  // at the second level
  logic writing_q;  // writing back the entry that was just read
  logic [31:0] entry_q;  // that entry, with its new bits
  logic [19:0] table_q;
  logic [1:0] inherited_q;  // the directory entry's {user, writable}

  assign mem_req_o = req_i;
  assign mem_write_o = writing_q;
  assign mem_word_o = in_table_q ? {table_q, page_i[9:0]} : {directory_i, page_i[19:10]};
  assign mem_wdata_o = entry_q;

  // An entry is judged as it arrives. When it has been written back it is judged again, and then
  // passes, since it lacks no bit.
  logic [31:0] entry, marked;
  logic user, writable, is_leaf, reserved, denied, level_ends;

  assign entry = writing_q ? entry_q : mem_rdata_i;
  assign {user, writable} = {entry[User], entry[Writable]} & (in_table_q ? inherited_q : 2'b11);
  assign large_o = !in_table_q && entry[Large];
  assign is_leaf = in_table_q || large_o;
  assign reserved = entry[Present] && large_o && entry[21:13] != '0;
  assign denied = (user_i && !user) || (write_i && !writable && (user_i || wp_i));
  assign marked = entry | (32'd1 << Accessed) | (32'(is_leaf && write_i) << Dirty);

  assign fault_o = !entry[Present] || reserved || (is_leaf && denied);
  assign level_ends = fault_o || marked == entry;
  assign done_o = req_i && mem_done_i && level_ends && (fault_o || is_leaf);

  assign error_o = {reserved, user_i, write_i, entry[Present]};
  assign frame_o = large_o ? {entry[31:22], page_i[9:0]} : entry[31:12];
  assign rights_o = {entry[Dirty], user, writable};
  assign global_o = entry[Global];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      in_table_q <= 1'b0;
      writing_q  <= 1'b0;
    end else if (req_i && mem_done_i) begin
      writing_q <= !level_ends;
      entry_q   <= marked;
      if (level_ends) begin
        in_table_q <= !done_o;
        table_q <= entry[31:12];
        inherited_q <= {user, writable};
      end
    end
  end

`ifndef SYNTHESIS  // The handshake.
  logic waiting_q;
  logic [21:0] request_q;

  always @(posedge clk_i) begin
    waiting_q <= rst_ni && req_i && !done_o;
    request_q <= {page_i, write_i, user_i};
    if (rst_ni && waiting_q)
      assert (req_i && request_q == {page_i, write_i, user_i})
      else $error("the request changed before it was done");
  end
`endif
endmodule
