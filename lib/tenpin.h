/* tenpin.h: libtenpin, a 32-bit computer built from 1KB memory chips.
 *
 * Compile and link with `pkg-config --cflags --libs tenpin`. Chips and machines are independent of
 * each other, and each belongs to one thread at a time. The library never prints or exits: a call
 * that can fail returns a status, and explains it in *error unless that is NULL.
 *
 * Zero asks for the default in every field of a structure that you fill in. Leave `reserved` zero:
 * later versions add their fields there. */
#ifndef TENPIN_H
#define TENPIN_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TENPIN_VERSION "0.1.0"

/* That of the library in use. */
const char *tenpin_version(void);

typedef enum {
    TENPIN_OK,
    TENPIN_INVALID,     /* a bad argument, such as NULL; nothing was changed */
    TENPIN_NO_ROOM,     /* in the host's memory, on the board, or for another probe */
    TENPIN_FAULT,       /* an access that the page's protection forbids; memory is unchanged */
    TENPIN_TIMING,      /* a rule of the chip's datasheet was broken */
    TENPIN_HALTED,      /* the machine has stopped for good, as for a full disk under its swap */
    TENPIN_CANNOT_RUN,  /* a missing or bad assembly, a missing native, or a host out of memory */
    TENPIN_UNHANDLED,   /* an exception ended the program */
    TENPIN_CRASHED,     /* a stack overflow, a deadlock or corrupted memory ended it */
    TENPIN_CYCLE_LIMIT, /* max_cycles ended it */
} tenpin_status_t;

typedef struct {
    char message[1024]; /* UTF-8, cut short if need be, with no final newline */
} tenpin_error_t;

/* ---- One chip ----
 *
 *   21    20    19   18   17    10 9      0
 * +-----+-----+----+----+--------+--------+
 * | GND | VCC | WR | RD | D7..D0 | A9..A0 |
 * +-----+-----+----+----+--------+--------+ */

enum {
    TENPIN_A = 0x3ff,
    TENPIN_D_SHIFT = 10,
    TENPIN_D = 0xff << TENPIN_D_SHIFT,
    TENPIN_RD = 1 << 18,
    TENPIN_WR = 1 << 19,
    TENPIN_VCC = 1 << 20,
    TENPIN_GND = 1 << 21,
};

/* A bit for each wire. Where `unknown` is set, a `value` of 0 is Z and of 1 is X. This is DPI's
 * svLogicVecVal, so SystemVerilog passes a `logic [21:0]` as it is. */
typedef struct {
    uint32_t value, unknown;
} tenpin_pins_t;

typedef struct tenpin_chip tenpin_chip_t;

/* A chip at time 0, with every pin at Z and every cell X. */
tenpin_status_t tenpin_chip_create(tenpin_chip_t **chip, tenpin_error_t *error);
void tenpin_chip_destroy(tenpin_chip_t *chip);

/* Drives all 22 pins from this time on, with Z on those that you leave alone. Time never goes back.
 * After TENPIN_TIMING the chip has taken the change, and any cell that it spoiled is X. */
tenpin_status_t tenpin_chip_tick(tenpin_chip_t *chip, uint64_t picoseconds,
                                 const tenpin_pins_t *driven, tenpin_error_t *error);

/* The pins, from you and the chip together. To sample a read too early is TENPIN_TIMING. */
tenpin_status_t tenpin_chip_sample(tenpin_chip_t *chip, uint64_t picoseconds, tenpin_pins_t *pins,
                                   tenpin_error_t *error);

/* ---- A machine: the board, the MMU and the kernel ---- */

typedef struct {
    uint64_t ram_bytes; /* 512MB; a multiple of 4KB from 64KB to 2GB */
    uint64_t clock_hz;  /* 25 MHz */
    uint32_t lanes;     /* 4; or 1 or 2 */
    uint32_t tlb_sets;  /* 16; a power of two */
    uint32_t tlb_ways;  /* 4 */
    uint32_t frames;    /* all; the most pages that a process keeps in the chips */
    bool tlb_lru;       /* FIFO */
    const char *fault;  /* none; such as "stuck:17:D3=1" */
    uint64_t reserved[8];
} tenpin_config_t;

typedef struct tenpin_machine tenpin_machine_t;

/* `config` may be NULL. The machine has one empty address space, for the calls below. */
tenpin_status_t tenpin_machine_create(tenpin_machine_t **machine, const tenpin_config_t *config,
                                      tenpin_error_t *error);
void tenpin_machine_destroy(tenpin_machine_t *machine);

typedef enum { TENPIN_NO_ACCESS, TENPIN_READ_ONLY, TENPIN_READ_WRITE } tenpin_protection_t;

/* Both take whole 4KB pages from 0x10000 up to 0x80000000. A page is zeroed when first touched. To
 * map it again keeps its bytes and changes its protection. */
tenpin_status_t tenpin_map(tenpin_machine_t *machine, uint32_t address, uint32_t size,
                           tenpin_protection_t protection, tenpin_error_t *error);
tenpin_status_t tenpin_unmap(tenpin_machine_t *machine, uint32_t address, uint32_t size,
                             tenpin_error_t *error);

/* One user-mode access of 1 to 4,096 bytes, at any alignment, through the TLB and the bus. */
tenpin_status_t tenpin_load(tenpin_machine_t *machine, uint32_t address, void *data, uint32_t size,
                            tenpin_error_t *error);
tenpin_status_t tenpin_store(tenpin_machine_t *machine, uint32_t address, const void *data,
                             uint32_t size, tenpin_error_t *error);

/* Since the machine was created. */
typedef struct {
    uint64_t cycles, instructions;
    uint64_t bus_reads, bus_writes;
    uint64_t tlb_hits, tlb_misses;
    uint64_t page_faults, swap_ins, swap_outs;
    uint64_t reserved[7];
} tenpin_stats_t;

void tenpin_stats(const tenpin_machine_t *machine, tenpin_stats_t *stats);

/* ---- Probes. Watching changes no result and no count. ---- */

typedef struct {
    uint64_t cycle;        /* its first */
    uint32_t vaddr, paddr; /* vaddr is 0 for the page walker and the kernel */
    uint32_t chip, a;      /* where the lowest byte is */
    uint32_t data, size;   /* 1 to `lanes` bytes, the lowest first */
    bool write;
} tenpin_transfer_t;

/* The board's wires at the end of a cycle. */
typedef struct {
    tenpin_pins_t d; /* lane N is bits 8N to 8N + 7 */
    uint32_t rank, a;
    uint32_t selected; /* a bit for each lane whose chip, rank * lanes + lane, gets RD and WR */
    bool rd, wr;
} tenpin_bus_t;

/* Either callback may be NULL. Records last only for the call, which may use tenpin_stats() and
 * nothing else of this machine's. */
typedef struct {
    void *context;
    void (*transfer)(void *context, const tenpin_transfer_t *transfer);
    void (*pins)(void *context, uint64_t cycle, uint64_t cycle_count, const tenpin_bus_t *bus);
    void *reserved[5];
} tenpin_probe_t;

/* The probe is borrowed until it is detached. A machine takes four. */
tenpin_status_t tenpin_attach(tenpin_machine_t *machine, const tenpin_probe_t *probe,
                              tenpin_error_t *error);
void tenpin_detach(tenpin_machine_t *machine, const tenpin_probe_t *probe);

/* ---- Programs ---- */

/* What a run began from. Given back as `seed`, `has_seed` and `start_time`, these repeat it. */
typedef struct {
    uint64_t seed;
    char start_time[32];
} tenpin_start_t;

/* Lists end with NULL, and may be NULL. */
typedef struct {
    const char *assembly;          /* the path of a .exe or .dll */
    const char *const *arguments;  /* for Main */
    const char *const *references; /* assemblies that are not beside it */
    const char *const *folders;    /* the host's that it may use */
    FILE *input, *output, *errors; /* none: the input is empty, and output is dropped */
    uint64_t seed;                 /* 0; with folders, a fresh one */
    uint64_t max_cycles;           /* no limit; counted from the start of this run */
    uint32_t stack_size;           /* 1MB for each thread; 64KB to 256MB */
    uint32_t heap_limit;           /* 1536MB; 256KB to 1792MB */
    const char *start_time;        /* 2000-01-01; with folders, the host's time; ISO 8601 */
    tenpin_start_t *started;       /* none; is filled in before the program runs */
    bool has_seed;                 /* a `seed` of 0 means 0, even with folders */
    uint64_t reserved[4];
} tenpin_program_t;

/* Runs a .NET assembly to its end, in an address space of its own. *exit_code is set on TENPIN_OK,
 * unless it is NULL. The machine can be used again afterwards. */
tenpin_status_t tenpin_run(tenpin_machine_t *machine, const tenpin_program_t *program,
                           int *exit_code, tenpin_error_t *error);

#ifdef __cplusplus
}
#endif
#endif
