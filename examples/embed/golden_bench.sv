// Checks a memory chip's RTL against Tenpin's model, which DPI-C calls with no C in between.
//
//   $ tenpin rtl-export rtl
//   $ verilator --binary golden_bench.sv rtl/tenpin_chip.sv -LDFLAGS "$(pkg-config --libs tenpin)"
//   $ obj_dir/Vgolden_bench
//
// To see it fail, run it with +stuck, which breaks D3, or +pulse=10, which is too short for WR.
module golden_bench;
  // tenpin_pins_t. A four-state simulator can pass a logic [21:0] instead; Verilator has no Z.
  typedef struct packed {
    bit [31:0] unknown;
    bit [31:0] value;
  } pins_t;

  import "DPI-C" function int tenpin_chip_create(output chandle chip, inout byte error[1024]);
  import "DPI-C" function void tenpin_chip_destroy(input chandle chip);
  import "DPI-C" function int tenpin_chip_tick(
      input chandle chip, input longint picoseconds, input pins_t driven, inout byte error[1024]);
  import "DPI-C" function int tenpin_chip_sample(
      input chandle chip, input longint picoseconds, output pins_t pins, inout byte error[1024]);

  localparam int Transfers = 10000;

  logic [9:0] a = '0;
  logic [7:0] d = '0, stuck = '0, q;
  logic rd = 1'b0, wr = 1'b0, drives_d = 1'b0, q_enabled;

  tenpin_chip u_dut (
      .a_i   (a),
      .rd_i  (rd),
      .wr_i  (wr),
      .d_i   (d | stuck),
      .d_o   (q),
      .d_oe_o(q_enabled)
  );

  chandle model;
  byte error[1024];
  longint now_ns = 0;
  int pulse_ns = 40, reads = 0;

  function automatic void check(int status);
    string message = "";
    if (status == 0) return;
    for (int i = 0; error[i] != 0; i++) message = $sformatf("%s%c", message, error[i]);
    $fatal(1, "at %0d ns: %s", now_ns, message);
  endfunction

  // Shows the model the pins, with the power on, and holds them.
  task automatic hold(int ns);
    pins_t pins;
    pins.value   = {10'b0, 2'b01, wr, rd, drives_d ? d : 8'h00, a};
    pins.unknown = {14'b0, drives_d ? 8'h00 : 8'hff, 10'b0};
    check(tenpin_chip_tick(model, now_ns * 1000, pins, error));
    #(ns) now_ns += longint'(ns);
  endtask

  task automatic write(logic [7:0] data);
    {wr, drives_d, d} = {2'b11, data};
    hold(pulse_ns);
    wr = 1'b0;
    hold(40);
    drives_d = 1'b0;
  endtask

  task automatic read();
    pins_t pins;
    rd = 1'b1;
    hold(40);
    check(tenpin_chip_sample(model, now_ns * 1000, pins, error));
    if (pins.unknown[17:10] == 0) begin  // a cell is X until it is written
      if (!q_enabled || q != pins.value[17:10])
        $fatal(1, "at %0d ns: cell %0d is %h, not the model's %h", now_ns, a, q, pins.value[17:10]);
      reads++;
    end
    rd = 1'b0;
  endtask

  initial begin
    if ($test$plusargs("stuck")) stuck = 8'h08;
    void'($value$plusargs("pulse=%d", pulse_ns));
    check(tenpin_chip_create(model, error));
    repeat (Transfers) begin
      a = 10'($urandom);
      hold(40);
      if ($urandom % 2 == 0) write(8'($urandom));
      else read();
    end
    tenpin_chip_destroy(model);
    $display("%0d reads agree with the model", reads);
    $finish;
  end
endmodule
