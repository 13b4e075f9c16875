`timescale 1ns / 1ps

// Drives one chip's pins in a four-state simulator, and prints TAP lines. +vcd=FILE records the
// pins; with +legal it stops before it starts to break the rules.
module chip_bench;
  logic VCC = 1'b0, GND = 1'b0, RD = 1'b0, WR = 1'b0;
  logic [9:0] A = '0;
  wire  [7:0] D;

  if (1) begin : outside
    logic [7:0] data = 'z;
    string file;
  end
  assign D = outside.data;

  tenpin_chip_pins u_chip (.*);

  task automatic verify(input logic passed, input string name);
    $display("%0s - %s", passed ? "ok" : "not ok", name);
  endtask

  // Raises WR `setup` after A, and then counts every time from that edge.
  task automatic write_timed(input logic [9:0] address, input logic [7:0] data, input real setup,
                             input real data_at, input real pulse, input real hold,
                             input real recovery);
    A = address;
    #setup WR = 1'b1;
    fork
      #data_at outside.data = data;
      #pulse WR = 1'b0;
      #(pulse + hold) outside.data = 'z;
      #(pulse + recovery) A = ~address;
    join
    #100;
  endtask

  task automatic write(input logic [9:0] address, input logic [7:0] data);
    write_timed(address, data, 40, 0, 40, 40, 40);
  endtask

  task automatic expect_cell(input logic [9:0] address, input logic [7:0] data, input string name);
    A = address;
    #40 RD = 1'b1;
    #41 verify(D === data, name);
    RD = 1'b0;
    #40 A = ~address;
    #100;
  endtask

  task automatic expect_violation(input string text);
    verify(u_chip.violations == 1 && u_chip.last_violation == text, text);
    u_chip.violations = 0;
  endtask

  task automatic expect_spoilt(input string text);
    expect_violation(text);
    expect_cell(7, 'x, "... and the cell is X");
    write(7, 8'h77);
  endtask

  task automatic keep_the_rules;
    #100 verify(D === 8'hzz, "D floats without power");
    VCC = 1'b1;
    #100 verify(D === 8'hzz, "D floats with both strobes low");
    expect_cell(5, 'x, "a cell is X until it is written");
    for (int pin = 0; pin < 10; pin++) write(10'd1 << pin, 8'(pin * 29 + 1));
    for (int pin = 0; pin < 10; pin++)
      expect_cell(10'd1 << pin, 8'(pin * 29 + 1), "each address pin picks its own cell");

    A = 1;
    #10 RD = 1'b1;
    #59 verify(D === 8'hxx, "D is X before the address access time");
    #2 verify(D === 8'd1, "D is the cell after it");
    A = 2;
    #69 verify(D === 8'hxx, "D is X again when A moves under RD");
    #2 verify(D === 8'd30, "and then the other cell");
    RD = 1'b0;
    #29 verify(D === 8'hxx, "D is X until the output disable time");
    #2 verify(D === 8'hzz, "and then floats");
    RD = 1'b1;
    #39 verify(D === 8'hxx, "D is X before the output enable time");
    #2 verify(D === 8'd30, "D is the cell after it");
    RD = 1'b0;

    #100 write_timed(9, 8'hc3, 20, 25, 45, 5, 5);
    expect_cell(9, 8'hc3, "tAS, tDW, tDH, tWR and tWC met exactly pass");
    write_timed(9, 8'h3c, 25, 0, 25, 20, 20);
    expect_cell(9, 8'h3c, "tWP and tAW met exactly pass");

    VCC = 1'b0;
    #100 RD = 1'b1;
    #100 verify(D === 8'hzz, "D floats under RD without power");
    RD = 1'b0;
    #100 VCC = 1'b1;
    #100 expect_cell(9, 'x, "a power cut loses the cells");
    write(7, 8'h77);
    expect_cell(7, 8'h77, "and they can be written again");
    verify(u_chip.violations == 0, "none of that breaks a rule");
  endtask

  task automatic break_the_rules;
    write_timed(7, 1, 19, 0, 40, 40, 40);
    expect_spoilt("address setup (tAS): needed 20 ns, got 19 ns");
    write_timed(7, 1, 40, 0, 24, 40, 40);
    expect_spoilt("write pulse (tWP): needed 25 ns, got 24 ns");
    write_timed(7, 1, 20, 0, 29, 40, 40);
    expect_spoilt("address valid to write end (tAW): needed 50 ns, got 49 ns");
    write_timed(7, 1, 40, 21, 40, 40, 40);
    expect_spoilt("data setup (tDW): needed 20 ns, got 19 ns");
    write_timed(7, 1, 40, 0, 40, 4, 40);
    expect_spoilt("data hold (tDH): needed 5 ns, got 4 ns");
    write_timed(7, 1, 40, 0, 40, 40, 4);
    expect_spoilt("write recovery (tWR): needed 5 ns, got 4 ns");
    write_timed(7, 1, 20, 0, 30, 19, 19);
    expect_spoilt("write cycle (tWC): needed 70 ns, got 69 ns");
    write(7, 'z);
    expect_spoilt("X or Z on D");
    write(10'b00000001x1, 1);
    expect_spoilt("X or Z on A");

    A = 7;
    outside.data = 1;
    #40 WR = 1'b1;
    #40 A = 8;
    #60 WR = 1'b0;
    #40 outside.data = 'z;
    #40 expect_spoilt("address change during a write");

    A = 7;
    #40 WR = 1'bx;
    #40 WR = 1'b0;
    #40 expect_spoilt("X or Z on RD or WR");

    A = 7;
    #40 RD = 1'b1;
    #29 RD = 1'b0;
    A = 8;
    #100 expect_violation("read cycle (tRC): needed 70 ns, got 69 ns");

    A = 7;
    #40 RD = 1'b1;
    #50 outside.data = 8'h70;
    #10 verify(D === 8'b01110xxx, "two drivers give X where they disagree");
    outside.data = 'z;
    #10 expect_violation("two drivers on D");

    WR = 1'b1;
    #10 expect_violation("RD with WR");
    #40 {RD, WR} = '0;
    #100 expect_cell(7, 'x, "... and the cell is X");
  endtask

  initial begin
    if ($value$plusargs("vcd=%s", outside.file)) begin
      $dumpfile(outside.file);
      $dumpvars(0, VCC, GND, A, D, RD, WR);
    end
    keep_the_rules();
    if (!$test$plusargs("legal")) break_the_rules();
    $display("finished");
    $finish;
  end
endmodule
