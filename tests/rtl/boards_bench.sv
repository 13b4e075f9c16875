// Gives both forms of the board the same random pins, and compares all that they show and hold.
module boards_bench #(
    parameter int Lanes = 4
);
  localparam int Ranks = 3;  // not a power of two, so that a rank may be absent

  logic [21:0] rank_i = '0;
  logic [Lanes-1:0] select_i = '0;
  logic [9:0] a_i = '0;
  logic rd_i = 1'b0, wr_i = 1'b0;
  logic [8*Lanes-1:0] d_i = '0;
  wire [10*Lanes-1:0] chips, dense;

  tenpin_board_chips #(Lanes, Ranks) u_chips (
      .selected_o(chips[9*Lanes+:Lanes]),
      .d_oe_o(chips[8*Lanes+:Lanes]),
      .d_o(chips[0+:8*Lanes]),
      .*
  );
  tenpin_board_dense #(Lanes, Ranks) u_dense (
      .selected_o(dense[9*Lanes+:Lanes]),
      .d_oe_o(dense[8*Lanes+:Lanes]),
      .d_o(dense[0+:8*Lanes]),
      .*
  );

  int seed = Lanes, differences = 0, data_seen = 0;

  task automatic settle;
    #1;
    if (chips !== dense || ^chips === 1'bx) differences++;
    if (chips[0+:8*Lanes] != '0) data_seen++;
  endtask

  task automatic strobe(input logic write);
    settle();
    {wr_i, rd_i} = {write, !write};
    settle();
    {wr_i, rd_i} = '0;
    settle();
  endtask

  initial begin
    repeat (8000) begin
      rank_i = $random(seed) % 8 == 0 ? 22'd1 << $unsigned($random(seed)) % 22 : 22'($random(seed) & 3);
      {select_i, a_i} = $random(seed);
      d_i = $random(seed);
      strobe($random(seed));
    end
    select_i = '1;
    for (int place = 0; place < Ranks * 1024; place++) begin
      {rank_i, a_i} = place;
      strobe(1'b0);
    end
    $display("%0s - the boards agree with %0d lanes (%0d differences, %0d reads of data)",
             differences == 0 && data_seen > 500 ? "ok" : "not ok", Lanes, differences, data_seen);
  end
endmodule
