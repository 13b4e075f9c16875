// A controller with other timing than Tenpin's, written from docs/rtl.md. It has a flip-flop for each
// state, a timer that counts down, an asynchronous reset and registered outputs. WR moves on the
// falling edge of the clock, and RD stays high from one read to the next.
//
//   idle -> reading (for each bus word) ---------------> answering -> idle
//   idle -> setup -> strobe -> hold (for each bus word) -> answering -> idle
module tenpin_controller #(
  parameter int Lanes = 4,
  parameter int AddressCycles = 1,
  parameter int ReadCycles = 1,
  parameter int WriteCycles = 1,
  parameter int HoldCycles = 1
) (
  input  logic               clk_i, rst_ni,
  input  logic               req_i, write_i,
  input  logic [29:0]        word_i,
  input  logic [3:0]         bytes_i,
  input  logic [31:0]        wdata_i,
  output logic               done_o,
  output logic [31:0]        rdata_o,
  output logic [21:0]        rank_o,
  output logic [9:0]         a_o,
  output logic [Lanes-1:0]   select_o,
  output logic               rd_o, wr_o, d_oe_o,
  output logic [8*Lanes-1:0] d_o,
  input  logic [8*Lanes-1:0] d_i
);
  localparam int BusWords = 4 / Lanes;

  logic idle, reading, setup, strobe, hold, answering;
  logic rd, wr, driving;
  logic [8:0] timer;
  logic [3:0] left;  // the bytes that no transfer has begun to move
  logic [31:0] address, gathered;
  logic [Lanes-1:0] lanes;
  logic [8*Lanes-1:0] data;

  wire [8:0] read_cycles = 9'(AddressCycles + ReadCycles);
  wire [8:0] setup_cycles = 9'(AddressCycles);
  wire [8:0] strobe_cycles = 9'(WriteCycles);
  wire [8:0] hold_cycles = 9'(HoldCycles + 1);  // WR falls half a cycle into this phase

  wire expired = timer == 1;
  wire finished = (reading || hold) && expired;
  wire more = left != 0;
  wire launch = idle && req_i || finished && more;
  wire [3:0] wanted = idle ? bytes_i : left;
  wire [1:0] lowest_byte = wanted[0] ? 0 : wanted[1] ? 1 : wanted[2] ? 2 : 3;
  wire [31:0] bus_word = 32'(lowest_byte) / Lanes;
  wire [31:0] next_address = 32'(word_i) * BusWords + bus_word;
  wire [Lanes-1:0] next_lanes = wanted[Lanes*bus_word+:Lanes];

  always_ff @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) begin
      idle <= 1;
      reading <= 0;
      setup <= 0;
      strobe <= 0;
      hold <= 0;
      answering <= 0;
      rd <= 0;
      driving <= 0;
      address <= 0;
      lanes <= 0;
    end else begin
      idle <= answering || idle && !launch;
      reading <= launch && !write_i || reading && !expired;
      setup <= launch && write_i || setup && !expired;
      strobe <= setup && expired || strobe && !expired;
      hold <= strobe && expired || hold && !expired;
      answering <= finished && !more;
      rd <= launch ? !write_i : rd && !idle;
      driving <= setup && expired || driving && !finished;
      address <= launch ? next_address : address;
      lanes <= launch ? next_lanes : idle ? '0 : lanes;
    end

  always_ff @(negedge clk_i or negedge rst_ni)
    if (!rst_ni) wr <= 0;
    else wr <= strobe;

  // These are loaded before they are used, so they have no reset.
  always_ff @(posedge clk_i) begin
    if (launch) begin
      timer <= write_i ? setup_cycles : read_cycles;
      left <= wanted & ~(4'(next_lanes) << Lanes * bus_word);
      data <= wdata_i[8*Lanes*bus_word+:8*Lanes];
    end else if (expired) timer <= setup ? strobe_cycles : hold_cycles;
    else timer <= timer - 1;
  end

  wire sample = reading && expired;
  always_ff @(posedge clk_i) if (sample) gathered[8*Lanes*(address%BusWords)+:8*Lanes] <= d_i;

  assign done_o = answering;
  assign rdata_o = gathered;
  assign {rank_o, a_o} = address;
  assign select_o = lanes;
  assign rd_o = rd;
  assign wr_o = wr;
  assign d_o = data;
  assign d_oe_o = driving;
endmodule
