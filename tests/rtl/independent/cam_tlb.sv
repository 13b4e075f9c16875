// A TLB of another kind than Tenpin's, written from docs/rtl.md: twelve fully associative slots,
// replaced in turn, where one slot can map a whole 4MB page. Only its results agree with the model.
module tenpin_tlb #(
  parameter int Sets = 0,
  parameter int Ways = 0,
  parameter int Lru  = 0
) (
  input  logic        clk_i, rst_ni,
  input  logic        first_lookup_i, second_lookup_i, second_counts_i,
  input  logic [19:0] first_page_i, second_page_i,
  output logic        first_hit_o, second_hit_o,
  output logic [19:0] first_frame_o, second_frame_o,
  output logic [2:0]  first_rights_o, second_rights_o,
  input  logic        fill_i, drop_i, flush_i, invlpg_i,
  input  logic [19:0] walked_page_i, walked_frame_i, invlpg_page_i,
  input  logic [2:0]  walked_rights_i,
  input  logic        walked_global_i, walked_large_i
);
  localparam int Slots = 12;

  // The bits of a page's number that pick the entry. The others pass through to the frame.
  function automatic logic [19:0] span(logic is_large);
    return is_large ? 20'hffc00 : 20'hfffff;
  endfunction

  logic [3:0] turn;
  always_ff @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) turn <= 0;
    else if (fill_i) turn <= turn == 4'(Slots - 1) ? 0 : turn + 1;

  logic [Slots-1:0] first_holds, second_holds;
  logic [22:0] first_offers[Slots], second_offers[Slots];

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    logic valid, is_global, is_large;
    logic [19:0] tag, frame;
    logic [2:0] rights;

    wire [19:0] care = span(is_large);
    wire [19:0] first_difference = tag ^ first_page_i;
    wire [19:0] second_difference = tag ^ second_page_i;
    assign first_holds[s] = valid && (first_difference & care) == 0;
    assign second_holds[s] = valid && (second_difference & care) == 0;
    assign first_offers[s] = {rights, frame & care | first_page_i & ~care};
    assign second_offers[s] = {rights, frame & care | second_page_i & ~care};

    // A fill removes every entry that it overlaps, so no two slots ever match one page.
    wire written = fill_i && turn == s;
    wire overlapped = fill_i && ((tag ^ walked_page_i) & care & span(walked_large_i)) == 0;
    wire dropped = drop_i && ((tag ^ walked_page_i) & care) == 0;
    wire named = invlpg_i && ((tag ^ invlpg_page_i) & care) == 0;
    wire flushed = flush_i && !is_global;

    always_ff @(posedge clk_i or negedge rst_ni)
      if (!rst_ni) valid <= 0;
      else valid <= written || valid && !(overlapped || dropped || named || flushed);

    always_ff @(posedge clk_i)
      if (written) begin
        tag <= walked_page_i;
        frame <= walked_frame_i;
        rights <= walked_rights_i;
        is_global <= walked_global_i;
        is_large <= walked_large_i;
      end
  end

  logic [22:0] first_entry, second_entry;
  always_comb begin
    first_entry  = 0;
    second_entry = 0;
    for (int s = 0; s < Slots; s++) begin
      if (first_holds[s]) first_entry = first_offers[s];
      if (second_holds[s]) second_entry = second_offers[s];
    end
  end

  assign first_hit_o = first_lookup_i && |first_holds;
  assign second_hit_o = second_lookup_i && |second_holds;
  assign {first_rights_o, first_frame_o} = first_entry;
  assign {second_rights_o, second_frame_o} = second_entry;
endmodule
