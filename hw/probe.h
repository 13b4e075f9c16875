/* hw/probe.h: the one way to watch a machine. Watching changes no result and no count.
 *
 * Every cycle belongs to one `idle` or one `transfer`, and they come in order:
 *
 *     run     = { idle pins | control | reset | request { transfer pins... } response | page }
 *
 * A `page` follows the last response of its access. A probe attached by an event may start in the
 * middle of a request. Records last only for the call. A callback may call machine_halt() and the
 * machine's const functions, and nothing else of the machine's. */
#pragma once
#include "hw/datasheet.h"
#include "hw/origin.h"
#include "hw/pins.h"

/* The board's wires at the end of a cycle, where the next clock edge samples them. */
typedef struct {
    wires_t d;     /* lane N is wires 8N to 8N+7; wires past the last lane are 0 */
    uint32_t rank; /* paddr / (1024 * lanes); like `a`, it holds while the bus is idle */
    uint16_t a;
    uint8_t selected; /* a bit for each lane of `rank` whose chip, rank * lanes + lane, gets RD
                       * and WR. Set for the whole transfer; 0 when idle or past the board */
    bool rd, wr;
} bus_pins_t;

enum { RANK_WIRES = 32 - ADDRESS_PINS };

static inline bool bus_selects(const bus_pins_t *bus, uint32_t lanes, uint32_t chip) {
    uint32_t lane = chip & (lanes - 1);
    return bus->rank * lanes + lane == chip && bus->selected >> lane & 1;
}

/* The 22 pins of one chip. All ranks share A and their lane's D, so only the strobes are its own.
 */
static inline wires_t bus_chip_pins(const bus_pins_t *bus, uint32_t lanes, uint32_t chip) {
    uint32_t shift = DATA_PINS * (chip & (lanes - 1));
    uint32_t strobes = (uint32_t)bus->rd << PIN_RD | (uint32_t)bus->wr << PIN_WR;
    return (wires_t){
        .high = 1U << PIN_VCC | (bus_selects(bus, lanes, chip) ? strobes : 0) |
                (bus->d.high >> shift << PIN_D0 & PINS_D) | bus->a << PIN_A0,
        .x = bus->d.x >> shift << PIN_D0 & PINS_D,
        .z = bus->d.z >> shift << PIN_D0 & PINS_D,
    };
}

typedef struct {
    uint64_t cycle; /* its first */
    uint32_t vaddr, paddr;
    uint32_t data;    /* `size` bytes, the lowest first, as written or as sampled */
    uint32_t unknown; /* the bits of `data` that were sampled from X or Z */
    uint32_t site;    /* of the CPU's access, also for the walks and kernel work that it causes */
    origin_t origin;
    uint8_t size; /* 1 to `lanes` bytes, within one bus word */
    bool write;
    bool has_vaddr; /* false for the walker and the kernel */
} probe_transfer_t;

/* An input of the MMU. A retry after a fault is a new request. */
typedef struct {
    uint64_t cycle; /* of its first transfer; every request has at least one */
    uint32_t address;
    uint32_t size;       /* 1 to 4096 bytes; a physical request stays within one frame */
    const uint8_t *data; /* for a write */
    uint32_t site;
    origin_t origin;
    bool write;
    bool physical; /* the kernel's: no translation, so no fault */
    bool user;
} probe_request_t;

typedef struct {
    uint64_t cycle;      /* one past the last cycle of its last transfer */
    const uint8_t *data; /* for a read that did not fault: the request's `size` bytes */
    uint32_t paddr[2];   /* unless it faulted: of the first byte, and of the second page if any */
    bool fault;
    uint32_t error_code, cr2; /* if it faulted */
} probe_response_t;

/* CONTROL_CR3 and CONTROL_INVLPG are strobes, raised for the next cycle and carried out as it
 * ends. That cycle is always idle or the first of a physical request, and has no other strobe.
 * CONTROL_WP sets a level, at once. */
typedef enum { CONTROL_CR3, CONTROL_INVLPG, CONTROL_WP } control_t;

typedef enum { FILL_NONE, FILL_ZERO, FILL_IMAGE, FILL_SWAP } page_fill_t;

/* One page of one access, over all its retries. A page behind one that failed has no record. */
typedef struct {
    uint64_t cycle;       /* at which the access began */
    uint32_t vaddr, size; /* the part that lies in this page */
    uint32_t site;
    origin_t origin;
    bool write;
    bool tlb_hit;
    uint32_t tlb_set;
    bool tlb_evicted; /* filling the TLB displaced the entry for tlb_victim */
    uint32_t tlb_victim;
    bool fault;
    uint32_t error_code;
    page_fill_t fill; /* how the kernel served the fault */
    bool evicted;     /* the kernel took a frame from the page at `victim` */
    bool victim_written;
    uint32_t victim, victim_process; /* see process_id() */
    bool translated;                 /* false if the fault could not be served */
    uint32_t paddr;
} probe_page_t;

/* Any callback may be NULL. While a probe has `pins`, the pin engine runs. */
typedef struct {
    void *context;
    /* The wires for `count` cycles from `cycle`. Successive calls may repeat a state. */
    void (*pins)(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins);
    void (*transfer)(void *context, const probe_transfer_t *transfer);
    /* Instructions, or with `asleep` a sleep, of which the RTL need clock only 16 cycles. */
    void (*idle)(void *context, uint64_t cycle, uint64_t count, bool asleep);
    void (*request)(void *context, const probe_request_t *request);
    void (*response)(void *context, const probe_response_t *response);
    void (*control)(void *context, uint64_t cycle, control_t control, uint32_t value);
    void (*page)(void *context, const probe_page_t *page);
    /* The next cycle is idle, and the first after a reset. A design under test should be reset
     * `after` cycles into the request `interrupted`, if there is one. The model never makes it. */
    void (*reset)(void *context, const probe_request_t *interrupted, uint32_t after);
} probe_t;

enum { MAX_PROBES = 4 };
