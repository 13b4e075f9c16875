// The bus controller: carries out a read or a write of some bytes of one 32-bit word, as one
// transfer for each bus word that holds any of them, lowest first.
//
//   read    address, strobe (RD; D is sampled as it ends)
//   write   address, strobe (WR; D is driven), hold (A and D stay)
//
// The request holds until a rising edge samples done_o high, which it is in the last cycle of the
// last transfer. The first transfer starts in the cycle in which req_i rises.
module tenpin_controller #(
    parameter int Lanes = 4,
    parameter int AddressCycles = 1,
    parameter int ReadCycles = 1,
    parameter int WriteCycles = 1,
    parameter int HoldCycles = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        req_i,
    input  logic        write_i,
    input  logic [29:0] word_i,   // the physical address, less its low two bits
    input  logic [ 3:0] bytes_i,  // which bytes of the word; at least one
    input  logic [31:0] wdata_i,
    output logic        done_o,
    output logic [31:0] rdata_o,  // the bytes asked for are valid with done_o

    output logic [       21:0] rank_o,
    output logic [  Lanes-1:0] select_o,
    output logic [        9:0] a_o,
    output logic               rd_o,
    output logic               wr_o,
    output logic [8*Lanes-1:0] d_o,
    output logic               d_oe_o,    // drives the selected lanes
    input  logic [8*Lanes-1:0] d_i
);
  localparam int Beats = 4 / Lanes;  // transfers in a whole word

  // The strobes come straight from flip-flops, so that the chips see no glitch. A transfer is in
  // its address phase while none of the three is set.
  logic rd_q, wr_q, hold_q;
  logic [7:0] waited_q;  // cycles of this phase that have passed
  logic under_way_q;  // past the first cycle of a transfer
  logic [31:0] address_q;  // {rank, A}
  logic [Lanes-1:0] select_q;
  logic [3:0] moved_q;  // bytes of the word that earlier transfers took
  logic [31:0] rdata_q;

  logic starting, phase_ends, transfer_ends;
  logic [1:0] beat;
  logic [3:0] left, taking;
  logic [31:0] address;

  assign left = bytes_i & ~moved_q;
  always @* begin
    beat = '0;
    for (int b = Beats - 1; b >= 0; b--) if (left[Lanes*b+:Lanes] != '0) beat = 2'(b);
  end

  assign starting = req_i && !under_way_q;
  assign address = starting ? 32'(word_i) * Beats + 32'(beat) : address_q;
  assign select_o = under_way_q ? select_q : req_i ? left[Lanes*beat+:Lanes] : '0;
  assign taking = 4'(select_o) << (Lanes * beat);

  assign phase_ends = 32'(waited_q) + 1 ==
      (rd_q ? ReadCycles : wr_q ? WriteCycles : hold_q ? HoldCycles : AddressCycles);
  assign transfer_ends = (rd_q || hold_q) && phase_ends;
  assign done_o = transfer_ends && left == taking;

  always @* begin
    rdata_o = rdata_q;
    rdata_o[8*Lanes*beat+:8*Lanes] = d_i;
  end

  assign {rank_o, a_o} = address;
  assign rd_o = rd_q;
  assign wr_o = wr_q;
  assign d_o = wdata_i[8*Lanes*beat+:8*Lanes];
  assign d_oe_o = wr_q || hold_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {rd_q, wr_q, hold_q, under_way_q} <= '0;
      waited_q <= '0;
      address_q <= '0;
      moved_q <= '0;
    end else if (req_i) begin
      under_way_q <= !transfer_ends;
      address_q <= address;
      select_q <= select_o;
      waited_q <= phase_ends ? '0 : waited_q + 1'b1;
      if (phase_ends) begin
        rd_q <= !(rd_q || d_oe_o) && !write_i;
        wr_q <= !(rd_q || d_oe_o) && write_i;
        hold_q <= wr_q;
      end
      if (transfer_ends) begin
        moved_q <= done_o ? '0 : moved_q | taking;
        rdata_q <= rdata_o;
      end
    end
  end

`ifndef SYNTHESIS  // The handshake.
  logic waiting_q;
  logic [34:0] request_q;
  logic [31:0] wdata_q;

  always @(posedge clk_i) begin
    waiting_q <= rst_ni && req_i && !done_o;
    request_q <= {write_i, word_i, bytes_i};
    wdata_q   <= wdata_i;
    if (rst_ni) begin
      assert (!waiting_q ||
              (req_i && request_q == {write_i, word_i, bytes_i} && (!write_i || wdata_q == wdata_i)))
      else $error("the request changed before it was done");
      assert (!req_i || bytes_i != '0)
      else $error("a request has no bytes");
      assert (req_i || !done_o)
      else $error("done with no request");
    end
  end
`endif
endmodule
