/* hw/datasheet.h: the rules that a chip holds its user to, and the bus cycles that meet them.
 * The times are those of a 70 ns asynchronous SRAM. A time met exactly passes. */
#pragma once
#include <stdint.h>

#include "hw/message.h"

/* Times are in picoseconds, since few clocks have a period of whole nanoseconds. */
typedef uint64_t picoseconds_t;
#define NANOSECONDS(count) ((picoseconds_t)(count)*1000)

typedef enum {
    RULE_READ_CYCLE,           /* tRC  70: an address that is read stays this long */
    RULE_ADDRESS_ACCESS,       /* tAA  70: from A to sampling D */
    RULE_OUTPUT_ENABLE,        /* tOE  40: from RD rising to sampling D */
    RULE_OUTPUT_DISABLE,       /* tOHZ 30: from RD falling to another driver on D */
    RULE_WRITE_CYCLE,          /* tWC  70: an address that is written stays this long */
    RULE_ADDRESS_SETUP,        /* tAS  20: from A to WR rising */
    RULE_ADDRESS_TO_WRITE_END, /* tAW  50: from A to WR falling */
    RULE_WRITE_PULSE,          /* tWP  25: WR high */
    RULE_DATA_SETUP,           /* tDW  20: from D to WR falling */
    RULE_DATA_HOLD,            /* tDH   5: from WR falling to D changing */
    RULE_WRITE_RECOVERY,       /* tWR   5: from WR falling to A changing */
    /* These are for an SRAM with CS or BE, or one in which WR overrides RD. Beside the 1KB chip,
     * CS and BE are gates on both strobes, and have the strobes' own times. */
    RULE_SELECT_ACCESS,       /* tACE: from CS rising to sampling D */
    RULE_BYTE_ACCESS,         /* tBA:  from BE rising to sampling D */
    RULE_SELECT_TO_WRITE_END, /* tCW:  from CS rising to the end of a write */
    RULE_BYTE_TO_WRITE_END,   /* tBW:  from BE rising to the end of a write */
    RULE_SELECT_DISABLE,      /* tCHZ: from CS falling to another driver on D */
    RULE_BYTE_DISABLE,        /* tBHZ: from BE falling to another driver on D */
    RULE_WRITE_DISABLE,       /* tWHZ: from WR rising under RD to another driver on D */
    /* These have no time. */
    RULE_RD_WITH_WR,
    RULE_TWO_DRIVERS,   /* D is driven from outside while RD is high */
    RULE_ADDRESS_MOVED, /* A changes while WR is high */
    RULE_UNKNOWN_INPUT, /* X or Z on RD or WR, on A under a strobe, or on D as WR falls */
    RULE_COUNT,
} rule_t;

typedef struct {
    const char *symbol; /* "tAS", or NULL where there is no time */
    const char *name;   /* "address setup" */
    picoseconds_t needed;
} rule_info_t;

extern const rule_info_t datasheet[RULE_COUNT];

/* What one kind of SRAM asks of its user. */
typedef struct {
    picoseconds_t needed[RULE_COUNT];
    picoseconds_t slack; /* a time may fall short by this much; UINT64_MAX turns timing off */
    bool write_wins;     /* RD with WR is a write, and breaks no rule */
} part_t;

/* The 1KB chip. */
part_t datasheet_part(void);

typedef struct {
    rule_t rule;
    picoseconds_t time; /* when it came to light */
    picoseconds_t needed, got;
    /* For RULE_UNKNOWN_INPUT, a bit for each wire at fault, laid out as in sram_pins_t. */
    uint32_t pins, upper_a;
    uint32_t lane; /* a user of several chips may set it, to have D0 of lane 1 named D8 */
} violation_t;

/* Such as "write pulse (tWP): needed 25 ns, got 10 ns". It leaves out `time`. */
message_t violation_describe(const violation_t *violation);

/* The length of each phase of a transfer, in cycles:
 *
 *     read    address, read_strobe
 *     write   address, write_strobe, write_hold */
typedef struct {
    uint32_t address, read_strobe, write_strobe, write_hold;
} bus_timing_t;

enum { MAX_PHASE_CYCLES = 255 };

/* Keeps each phase of `forced` that is not 0, and gives each other the fewest cycles, at least
 * one, that meet the datasheet. */
bus_timing_t bus_timing_for(uint64_t clock_hz, bus_timing_t forced);

/* When a cycle starts, rounded down. */
picoseconds_t cycle_time(uint64_t clock_hz, uint64_t cycle);
