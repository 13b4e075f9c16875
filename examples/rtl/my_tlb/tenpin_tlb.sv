// A TLB of one's own: direct-mapped, whatever shape the machine asks for. It has a planted bug.
//
//   tenpin compare examples/paging/two_processes.mem --rtl examples/rtl/my_tlb --match results
module tenpin_tlb #(
    parameter int Sets = 16,
    parameter int Ways = 4,
    parameter int Lru  = 0
) (
    input logic clk_i, rst_ni,
    input logic first_lookup_i, second_lookup_i, second_counts_i,
    input logic [19:0] first_page_i, second_page_i,
    output logic first_hit_o, second_hit_o,
    output logic [19:0] first_frame_o, second_frame_o,
    output logic [2:0] first_rights_o, second_rights_o,
    input logic fill_i, drop_i, walked_global_i, walked_large_i,
    input logic [19:0] walked_page_i, walked_frame_i,
    input logic [2:0] walked_rights_i,
    input logic flush_i, invlpg_i,
    input logic [19:0] invlpg_page_i
);
  logic [31:0] valid_q, global_q, large_q;
  logic [19:0] page_q[32];
  logic [22:0] mapping_q[32];

  wire [4:0] first = first_page_i[4:0], second = second_page_i[4:0], walked = walked_page_i[4:0];

  assign first_hit_o = first_lookup_i && valid_q[first] && page_q[first] == first_page_i;
  assign second_hit_o = second_lookup_i && valid_q[second] && page_q[second] == second_page_i;
  assign {first_rights_o, first_frame_o} = mapping_q[first];
  assign {second_rights_o, second_frame_o} = mapping_q[second];

  // Forgetting more than is asked is always safe, so INVLPG takes every piece of any 4MB page.
  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else if (flush_i) valid_q <= valid_q & ~global_q;
    else if (invlpg_i) valid_q <= valid_q & ~large_q & ~(32'd1 << invlpg_page_i[4:0]);
    else if (drop_i) valid_q[walked] <= 1'b0;
    else if (fill_i) begin
      {valid_q[walked], global_q[walked], large_q[walked]} <= {1'b1, walked_global_i, walked_large_i};
      page_q[walked] <= walked_page_i;
      mapping_q[walked] <= {walked_rights_i, walked_frame_i};
    end
endmodule
