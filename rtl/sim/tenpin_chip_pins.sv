`timescale 1ns / 1ps

// tenpin_chip behind its 22 pins, for simulators with X and Z. It adds what cannot be synthesised:
// power loss, unknown cells, access times and the datasheet's checks. Each broken rule is printed
// and counted, and a write that breaks one leaves X in its cell.
//
// Changes at one instant are simultaneous: an edge of WR sees the old A and D.
module tenpin_chip_pins (
    input wire       VCC,
    input wire       GND,
    input wire [9:0] A,
    inout wire [7:0] D,
    input wire       RD,
    input wire       WR
);
  localparam real ReadCycle = 70, AddressAccess = 70, OutputEnable = 40, OutputDisable = 30;
  localparam real WriteCycle = 70, AddressSetup = 20, AddressToWriteEnd = 50, WritePulse = 25;
  localparam real DataSetup = 20, DataHold = 5, WriteRecovery = 5;
  localparam real LongAgo = -1e9, HalfTick = 0.0005;

  int violations = 0;
  string last_violation, instance_name;
  initial $sformat(instance_name, "%m");

  // ---- The cells ----

  logic [9:0] a = '0;  // the pins as last seen
  logic [7:0] d = 'z;
  logic rd = 1'b0, wr = 1'b0, powered = 1'b0;

  logic [1023:0] known = '0;
  logic [9:0] core_a = '0;
  logic [7:0] core_d = '0;
  logic core_wr = 1'b0;
  wire [7:0] stored;
  wire reading;

  tenpin_chip u_core (
      .a_i   (core_a),
      .rd_i  (rd),
      .wr_i  (core_wr),
      .d_i   (core_d),
      .d_o   (stored),
      .d_oe_o(reading)
  );

  // ---- Driving D ----

  // Each change of A or RD gets a number, which arrives again once its delay has passed.
  int a_changes = 0, a_settled = 0, rd_changes = 0, rd_enabled = 0, rd_disabled = 0;
  wire valid = a_settled == a_changes && rd_enabled == rd_changes && !wr && known[core_a] === 1'b1;
  wire driving = powered && (reading || rd_disabled != rd_changes);
  assign D = !driving ? 'z : reading && valid ? stored : 'x;

  // ---- The rules ----

  realtime a_at = LongAgo, d_at = LongAgo;
  realtime wr_rose_at = LongAgo, wr_fell_at = LongAgo;
  logic was_read = 1'b0, was_written = 1'b0;  // the present address
  logic spoilt = 1'b0;  // the latest write
  logic [9:0] written_a = '0;

  task automatic broken(input string rule);
    violations++;
    last_violation = rule;
    $display("%0s at %0g ns: %0s", instance_name, $realtime, rule);
  endtask

  task automatic forget(input logic [9:0] address);
    for (int other = 0; other < 1024; other++)
      if ((10'(other) == address) !== 1'b0) known[other] = 1'b0;
  endtask

  task automatic spoil(input string rule);
    broken(rule);
    spoilt = 1'b1;
    forget(written_a);
  endtask

  task automatic need(input string rule, input real needed, input real since, input logic of_write);
    string text;
    if ($realtime - since < needed - HalfTick) begin
      $sformat(text, "%s: needed %0g ns, got %0g ns", rule, needed, $realtime - since);
      if (of_write) spoil(text);
      else broken(text);
    end
  endtask

  task automatic end_write;
    need("write pulse (tWP)", WritePulse, wr_rose_at, 1'b1);
    need("address valid to write end (tAW)", AddressToWriteEnd, a_at, 1'b1);
    if (^d === 1'bx) spoil("X or Z on D");
    else need("data setup (tDW)", DataSetup, d_at, 1'b1);
    if (!spoilt) known[a] = 1'b1;
    wr = 1'b0;
    wr_fell_at = $realtime;
    core_d = d;
    core_wr = 1'b0;
    #0;  // lets the core store at the old address
  endtask

  task automatic change_address;
    if (wr) begin
      spoil("address change during a write");
      written_a = A;
      forget(A);
    end else if (was_written) begin
      need("write recovery (tWR)", WriteRecovery, wr_fell_at, 1'b1);
      need("write cycle (tWC)", WriteCycle, a_at, 1'b1);
    end
    if (was_read) need("read cycle (tRC)", ReadCycle, a_at, 1'b0);
    {was_read, was_written} = {rd, wr};
    a = A;
    core_a = A;
    a_at = $realtime;
    a_changes++;
    a_settled <= #AddressAccess a_changes;
  endtask

  task automatic change_data;
    need("data hold (tDH)", DataHold, wr_fell_at, 1'b1);
    d = D;
    d_at = $realtime;
  endtask

  task automatic change_rd;
    rd = !rd;
    was_read |= rd;
    rd_changes++;
    rd_enabled  <= #OutputEnable rd_changes;
    rd_disabled <= #OutputDisable rd_changes;
  endtask

  task automatic start_write;
    {wr, core_wr, was_written, spoilt} = 4'b1110;
    written_a = a;
    wr_rose_at = $realtime;
    need("address setup (tAS)", AddressSetup, a_at, 1'b1);
  endtask

  task automatic follow_pins;
    logic strobed, controls_moved;
    strobed = RD === 1'b1 || WR === 1'b1;
    controls_moved = A !== a || (RD === 1'b1) != rd || (WR === 1'b1) != wr;
    if (wr && WR !== 1'b1) end_write();
    if (rd && RD !== 1'b1) change_rd();
    if (A !== a) change_address();
    if (D !== d) change_data();
    if (!rd && RD === 1'b1) change_rd();
    if (!wr && WR === 1'b1) start_write();
    if (controls_moved && rd && wr) spoil("RD with WR");
    if (controls_moved && strobed && ^A === 1'bx) begin
      if (wr) spoil("X or Z on A");
      else broken("X or Z on A");
    end
  endtask

  // The nonblocking assignment waits for every change of the instant.
  logic look = 1'b0;
  always @(VCC, GND, A, D, RD, WR) look <= !look;

  logic strobes_unknown = 1'b0;
  always @(look) begin
    powered = VCC === 1'b1 && GND === 1'b0;
    if (powered) begin
      if (^{RD, WR} === 1'bx && !strobes_unknown) broken("X or Z on RD or WR");
      if (^WR === 1'bx) forget(A);
      follow_pins();
    end else begin
      known = '0;
      {rd, wr, was_read, was_written} = '0;
      rd_disabled = rd_changes;
    end
    strobes_unknown = powered && ^{RD, WR} === 1'bx;
  end

  // A second driver shows only where it spoils a level that the chip drives.
  wire fought = driving && reading && valid && D !== stored;
  wire #0.001 fought_lastingly = fought;
  always @(posedge fought_lastingly) broken("two drivers on D");
endmodule
