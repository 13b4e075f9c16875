// A TLB in Verilog-2005 that hits and misses exactly when Tenpin's does, written from docs/rtl.md.
// Each way is a bank of its own, and each set keeps its order as a matrix of who is older than whom.
module tenpin_tlb #(
  parameter Sets = 16,
  parameter Ways = 4,
  parameter Lru  = 0
) (
  input  wire        clk_i, rst_ni,
  input  wire        first_lookup_i, second_lookup_i, second_counts_i,
  input  wire [19:0] first_page_i, second_page_i,
  output wire        first_hit_o, second_hit_o,
  output wire [19:0] first_frame_o, second_frame_o,
  output wire [2:0]  first_rights_o, second_rights_o,
  input  wire        fill_i, drop_i, flush_i, invlpg_i,
  input  wire [19:0] walked_page_i, walked_frame_i, invlpg_page_i,
  input  wire [2:0]  walked_rights_i,
  input  wire        walked_global_i, walked_large_i
);
  localparam SetBits = Sets > 1 ? $clog2(Sets) : 1;
  localparam [SetBits-1:0] SetMask = Sets[SetBits-1:0] - 1'b1;
  localparam [Ways-1:0] NoWay = 0;

  wire [19:0] first_page = first_page_i;
  wire [19:0] second_page = second_page_i;
  wire [SetBits-1:0] first_set = first_page[SetBits-1:0] & SetMask;
  wire [SetBits-1:0] second_set = second_page[SetBits-1:0] & SetMask;
  wire [SetBits-1:0] walked_set = walked_page_i[SetBits-1:0] & SetMask;

  // These have a bit for each way.
  wire [Ways-1:0] first_match, second_match, walked_match, vacant, oldest;
  wire [Ways-1:0] lowest_vacant = vacant & -vacant;
  wire [Ways-1:0] victim = |vacant ? lowest_vacant : oldest;
  wire [Ways-1:0] target = |walked_match ? walked_match : victim;
  wire [Ways-1:0] first_used = Lru != 0 && first_lookup_i ? first_match : NoWay;
  wire [Ways-1:0] second_used = Lru != 0 && second_lookup_i && second_counts_i ? second_match : NoWay;
  wire [Ways-1:0] newcomer = fill_i && !(|walked_match) ? victim : NoWay;

  // Bit Ways * i + j of a set's matrix says that way i is older than way j. It needs no reset: it is
  // asked only about a full set, and by then every row and column has been written.
  wire [Ways*Ways-1:0] order [0:Sets-1];

  function [Ways*Ways-1:0] make_youngest(input [Ways*Ways-1:0] matrix, input [Ways-1:0] way);
    integer i;
    for (i = 0; i < Ways; i = i + 1)
      make_youngest[Ways*i +: Ways] = way[i] ? NoWay : matrix[Ways*i +: Ways] | way;
  endfunction

  genvar s, w;
  generate
    for (s = 0; s < Sets; s = s + 1) begin : g_set
      reg  [Ways*Ways-1:0] matrix;
      wire [Ways-1:0] early = first_set == s ? first_used : NoWay;
      wire [Ways-1:0] middle = second_set == s ? second_used : NoWay;
      wire [Ways-1:0] late = walked_set == s ? newcomer : NoWay;
      assign order[s] = matrix;
      always @(posedge clk_i)
        if (|{early, middle, late})
          matrix <= make_youngest(make_youngest(make_youngest(matrix, early), middle), late);
    end
  endgenerate

  wire [23*Ways-1:0] first_offers, second_offers;
  generate
    for (w = 0; w < Ways; w = w + 1) begin : g_way
      localparam [Ways-1:0] Itself = 1 << w;
      reg [Sets-1:0] valid, is_global, is_large;
      reg [19:0] tags [0:Sets-1];
      reg [19:0] frames [0:Sets-1];
      reg [2:0]  rights [0:Sets-1];

      wire [19:0] first_difference = tags[first_set] ^ first_page;
      wire [19:0] second_difference = tags[second_set] ^ second_page;
      wire [19:0] walked_difference = tags[walked_set] ^ walked_page_i;
      assign first_match[w] = valid[first_set] && first_difference == 0;
      assign second_match[w] = valid[second_set] && second_difference == 0;
      assign walked_match[w] = valid[walked_set] && walked_difference == 0;
      assign first_offers[23*w +: 23] = {23{first_match[w]}} & {rights[first_set], frames[first_set]};
      assign second_offers[23*w +: 23] = {23{second_match[w]}} & {rights[second_set], frames[second_set]};
      assign vacant[w] = !valid[walked_set];
      assign oldest[w] = &(order[walked_set][Ways*w +: Ways] | Itself);

      wire written = fill_i && target[w];
      wire dropped = drop_i && walked_match[w];
      always @(posedge clk_i)
        if (written) begin
          tags[walked_set] <= walked_page_i;
          frames[walked_set] <= walked_frame_i;
          rights[walked_set] <= walked_rights_i;
          is_global[walked_set] <= walked_global_i;
          is_large[walked_set] <= walked_large_i;
        end

      integer n;
      reg same_page, same_region;
      reg [Sets-1:0] named;
      always @(posedge clk_i)
        if (!rst_ni) valid <= 0;
        else if (written) valid[walked_set] <= 1;
        else if (dropped) valid[walked_set] <= 0;
        else if (flush_i) valid <= valid & is_global;
        else if (invlpg_i) begin
          for (n = 0; n < Sets; n = n + 1) begin
            same_page = tags[n] == invlpg_page_i;
            same_region = is_large[n] && tags[n][19:10] == invlpg_page_i[19:10];
            named[n] = same_page || same_region;
          end
          valid <= valid & ~named;
        end
    end
  endgenerate

  function [22:0] merge(input [23*Ways-1:0] offers);
    integer i;
    begin
      merge = 0;
      for (i = 0; i < Ways; i = i + 1) merge = merge | offers[23*i +: 23];
    end
  endfunction

  wire [22:0] first_entry = merge(first_offers);
  wire [22:0] second_entry = merge(second_offers);
  assign first_hit_o = first_lookup_i && |first_match;
  assign first_frame_o = first_entry[19:0];
  assign first_rights_o = first_entry[22:20];
  assign second_hit_o = second_lookup_i && |second_match;
  assign second_frame_o = second_entry[19:0];
  assign second_rights_o = second_entry[22:20];
endmodule
