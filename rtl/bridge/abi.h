/* rtl/bridge/abi.h: what a built model exports. tenpin_harness.sv packs the same bits. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RTL_SIZE = 0x1fff,
    RTL_REQUEST = 1 << 13,
    RTL_WRITE = 1 << 14,
    RTL_USER = 1 << 15,
    RTL_PHYSICAL = 1 << 16,
    RTL_LOAD_CR3 = 1 << 17,
    RTL_INVLPG = 1 << 18,
    RTL_WP = 1 << 19,
    RTL_OUT_OF_RESET = 1 << 20,
};

typedef struct {
    uint32_t command; /* the bits above */
    uint32_t address, wdata;
    uint32_t operand; /* of a strobe, as a page number */
} rtl_inputs_t;

enum {
    RTL_SELECTED = 0xf, /* a bit for each lane */
    RTL_DRIVEN_SHIFT = 4,
    RTL_DRIVEN = 0xf << RTL_DRIVEN_SHIFT, /* the lanes of D that do not float */
    RTL_RD = 1 << 8,
    RTL_WR = 1 << 9,
    RTL_CONTENTION = 1 << 10,
    RTL_WORD = 1 << 11,
    RTL_DONE = 1 << 12,
    RTL_FAULT = 1 << 13,
    RTL_RESPONSE = RTL_WORD | RTL_DONE | RTL_FAULT,
};

/* The bus during half a cycle. */
typedef struct {
    uint32_t d;
    uint32_t place;  /* rank * 1024 + A */
    uint32_t status; /* the bits above */
} rtl_half_t;

typedef struct {
    rtl_half_t early; /* while the clock is high; no edge samples its response */
    rtl_half_t late;  /* while the clock is low, and so what the next rising edge samples */
    uint32_t error;   /* with RTL_FAULT */
    uint32_t rdata;   /* with RTL_WORD */
    uint32_t address; /* CR2 with RTL_FAULT; the physical address with RTL_WORD */
} rtl_outputs_t;

typedef struct {
    uint64_t seed; /* of the values that registers start with, and of $random */
    uint64_t clock_hz;
    bool is_quiet; /* drops what the design prints */
} rtl_start_t;

typedef struct rtl_simulation rtl_simulation_t;

typedef struct {
    /* Returns NULL if out of memory. */
    rtl_simulation_t *(*create)(const rtl_start_t *start);
    void (*destroy)(rtl_simulation_t *simulation);
    /* Runs one cycle with these inputs. Returns false if the RTL has stopped the simulation, after
     * which it must not be called again. */
    bool (*step)(rtl_simulation_t *simulation, const rtl_inputs_t *inputs, rtl_outputs_t *outputs);
    /* Runs the design's final blocks. Returns false if one of them reports an error. */
    bool (*finish)(rtl_simulation_t *simulation);
    const char *(*why_stopped)(const rtl_simulation_t *simulation);
    /* The arrays named `cells`, or NULL where there is none of the right size. */
    uint8_t *(*dense_cells)(const rtl_simulation_t *simulation, size_t bytes);
    uint8_t *(*chip_cells)(const rtl_simulation_t *simulation, const char *scope, size_t bytes);
    /* Writes Verilator's counts so far, if the model was built to count. False if it cannot. */
    bool (*write_coverage)(rtl_simulation_t *simulation, const char *path);
} rtl_bridge_t;

#define RTL_BRIDGE_SYMBOL "tenpin_rtl_bridge"
