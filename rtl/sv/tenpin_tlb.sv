// A set-associative TLB of 4KB entries, with FIFO or LRU replacement.
//
// It has two combinational lookup ports, because an access that crosses pages may need both
// translations in its first cycle. The second port's page always follows the first's. All else
// happens at the rising edge, and a cycle has at most one of fill_i, drop_i, flush_i and invlpg_i.
module tenpin_tlb #(
    parameter int Sets = 16,  // a power of two
    parameter int Ways = 4,
    parameter int Lru  = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        first_lookup_i,
    input  logic [19:0] first_page_i,
    output logic        first_hit_o,
    output logic [19:0] first_frame_o,
    output logic [ 2:0] first_rights_o,  // {dirty, user, writable}

    input  logic        second_lookup_i,
    input  logic [19:0] second_page_i,
    output logic        second_hit_o,
    output logic [19:0] second_frame_o,
    output logic [ 2:0] second_rights_o,
    input  logic        second_counts_i,  // low while the first page may yet fault

    // The end of a walk: fill_i writes the page's entry, and drop_i invalidates it.
    input logic        fill_i,
    input logic        drop_i,
    input logic [19:0] walked_page_i,
    input logic [19:0] walked_frame_i,
    input logic [ 2:0] walked_rights_i,
    input logic        walked_global_i,
    input logic        walked_large_i,   // part of a 4MB page

    input logic        flush_i,       // invalidates all but the global entries
    input logic        invlpg_i,
    input logic [19:0] invlpg_page_i
);
  localparam int Entries = Sets * Ways;
  localparam int EntryBits = Entries > 1 ? $clog2(Entries) : 1;
  localparam int AgeBits = Ways > 1 ? $clog2(Ways) : 1;

  // Entry set * Ways + way.
  logic [Entries-1:0] valid_q, global_q;
  logic [19:0] page_q[Entries];
  logic [23:0] mapping_q[Entries];  // {large, rights, frame}

  // The ways of a set have the ages 0 (youngest) to Ways - 1, each once.
  logic [Ways*AgeBits-1:0] ages_q[Sets];

  function automatic int set_of(input logic [19:0] page);
    set_of = 32'(page) & (Sets - 1);
  endfunction

  function automatic int entry_of(input logic [19:0] page, input int way);
    entry_of = set_of(page) * Ways + way;
  endfunction

  // The way that holds a page, or Ways if none does.
  function automatic int way_of(input logic [19:0] page);
    way_of = Ways;
    for (int way = 0; way < Ways; way++)
      if (page_q[entry_of(page, way)] == page && valid_q[entry_of(page, way)]) way_of = way;
  endfunction

  function automatic logic [Ways*AgeBits-1:0] made_youngest(input logic [Ways*AgeBits-1:0] ages,
                                                            input int chosen);
    made_youngest = ages;
    for (int way = 0; way < Ways; way++)
      if (way == chosen) made_youngest[AgeBits*way+:AgeBits] = '0;
      else if (ages[AgeBits*way+:AgeBits] < ages[AgeBits*chosen+:AgeBits])
        made_youngest[AgeBits*way+:AgeBits] = ages[AgeBits*way+:AgeBits] + 1'b1;
  endfunction

  // ---- Lookups ----

  int first_way, second_way;

  always_comb begin
    first_way = Ways;
    {first_rights_o, first_frame_o} = '0;
    if (first_lookup_i) begin
      first_way = way_of(first_page_i);
      {first_rights_o, first_frame_o} = 23'(mapping_q[entry_of(first_page_i, first_way)]);
    end
  end

  always_comb begin
    second_way = Ways;
    {second_rights_o, second_frame_o} = '0;
    if (second_lookup_i) begin
      second_way = way_of(second_page_i);
      {second_rights_o, second_frame_o} = 23'(mapping_q[entry_of(second_page_i, second_way)]);
    end
  end

  assign first_hit_o  = first_way != Ways;
  assign second_hit_o = second_way != Ways;

  // ---- Changes ----

  // A set with no valid way has no order to keep, so it starts afresh and ages_q needs no reset.
  function automatic logic [Ways*AgeBits-1:0] ages_before_fill(input logic [19:0] page);
    ages_before_fill = ages_q[set_of(page)];
    if (valid_q[entry_of(page, 0)+:Ways] == '0)
      for (int way = 0; way < Ways; way++) ages_before_fill[AgeBits*way+:AgeBits] = AgeBits'(way);
  endfunction

  // The lowest invalid way, or else the oldest.
  function automatic int victim_for(input logic [19:0] page);
    victim_for = 0;
    for (int way = 0; way < Ways; way++)
      if (32'(ages_q[set_of(page)][AgeBits*way+:AgeBits]) == Ways - 1) victim_for = way;
    for (int way = Ways - 1; way >= 0; way--) if (!valid_q[entry_of(page, way)]) victim_for = way;
  endfunction

  function automatic logic [Entries-1:0] named_by_invlpg(input logic [19:0] page);
    for (int entry = 0; entry < Entries; entry++)
      named_by_invlpg[entry] = mapping_q[entry][23] ? page_q[entry][19:10] == page[19:10]
                                                    : page_q[entry] == page;
  endfunction

  // A page that is in the TLB already keeps its way and its age.
  int walked_way;
  logic [EntryBits-1:0] walked_entry;
  logic walked_is_new;

  always_comb begin
    walked_way = 0;
    walked_is_new = 1'b0;
    if (fill_i || drop_i) begin
      walked_way = way_of(walked_page_i);
      walked_is_new = walked_way == Ways;
      if (walked_is_new) walked_way = victim_for(walked_page_i);
    end
  end
  assign walked_entry = EntryBits'(entry_of(walked_page_i, walked_way));

  always_ff @(posedge clk_i) begin
    if (!rst_ni) valid_q <= '0;
    else if (fill_i) valid_q[walked_entry] <= 1'b1;
    else if (drop_i && !walked_is_new) valid_q[walked_entry] <= 1'b0;
    else if (flush_i) valid_q <= valid_q & global_q;
    else if (invlpg_i) valid_q <= valid_q & ~named_by_invlpg(invlpg_page_i);

    if (fill_i) begin
      page_q[walked_entry] <= walked_page_i;
      mapping_q[walked_entry] <= {walked_large_i, walked_rights_i, walked_frame_i};
      global_q[walked_entry] <= walked_global_i;
    end
  end

  // Neighbouring pages share a set only if there is just one; the second then ends younger.
  function automatic logic [Ways*AgeBits-1:0] ages_after_first(input logic [19:0] page);
    ages_after_first = ages_q[set_of(page)];
    if (first_hit_o && set_of(page) == set_of(first_page_i))
      ages_after_first = made_youngest(ages_after_first, first_way);
  endfunction

  always_ff @(posedge clk_i) begin
    if (Lru != 0 && first_hit_o) ages_q[set_of(first_page_i)] <= ages_after_first(first_page_i);
    if (Lru != 0 && second_hit_o && second_counts_i)
      ages_q[set_of(second_page_i)] <= made_youngest(ages_after_first(second_page_i), second_way);
    if (fill_i && walked_is_new)
      ages_q[set_of(walked_page_i)] <= made_youngest(ages_before_fill(walked_page_i), walked_way);
  end

`ifndef SYNTHESIS  // The handshake.
  always @(posedge clk_i)
    if (rst_ni)
      assert (3'(fill_i) + 3'(drop_i) + 3'(flush_i) + 3'(invlpg_i) < 2)
      else $error("two changes of the TLB in one cycle");
`endif
endmodule
