// A 1KB asynchronous static RAM. It has no clock and no chip select.
//
//   RD WR
//    0  0   D floats
//    1  0   drives the addressed cell onto D
//    0  1   stores D in the addressed cell as WR falls
//
// The D pins are split into the two sides of their pads: d_o reaches them while d_oe_o is high,
// and is zero otherwise. Power, timing and unknown levels are left to the simulation-only
// tenpin_chip_pins.
module tenpin_chip (
    input  logic [9:0] a_i,
    input  logic       rd_i,
    input  logic       wr_i,
    input  logic [7:0] d_i,
    output logic [7:0] d_o,
    output logic       d_oe_o
);
  logic [7:0] cells[1024];

`ifndef SYNTHESIS
  initial for (int a = 0; a < 1024; a++) cells[a] = '0;
`endif

  always_ff @(negedge wr_i) cells[a_i] <= d_i;

  assign d_o = rd_i ? cells[a_i] : '0;
  assign d_oe_o = rd_i;
endmodule
