#include "runtime/memory/access.h"

static void access_missed(runtime_t *rt, cpu_direction_t direction, vaddr_t address, void *data,
                          uint32_t size) {
    if (rt->port->observed)
        label_access(rt, address);
    cpu_status_t status = cpu_access(rt->port, direction, address, data, size);
    if (G_UNLIKELY(status != CPU_OK))
        handle_access_failure(rt, status, address);
    hash_accesses(rt, direction, address, data, size, 1);
}

uint64_t load_missed(runtime_t *rt, vaddr_t address, uint32_t size) {
    uint64_t value = 0;
    access_missed(rt, CPU_READ, address, &value, size);
    return value;
}

void store_missed(runtime_t *rt, vaddr_t address, uint32_t size, uint64_t value) {
    access_missed(rt, CPU_WRITE, address, &value, size);
}

void mark_cards(runtime_t *rt, vaddr_t address, uint32_t size) {
    uint64_t end = MIN((uint64_t)address + size, USER_END);
    for (uint64_t card = address >> CARD_SHIFT; card << CARD_SHIFT < end; card++)
        rt->cards[card] = 1;
}

void memory_measure(runtime_t *rt) {
    cpu_tally_t pair =
        rt->port->hit_cost[CPU_READ][WORD_BYTES] + rt->port->hit_cost[CPU_WRITE][WORD_BYTES];
    rt->bulk_accesses = MAX(1, TALLY_MAX_CYCLES / 2 / (uint32_t)(pair >> TALLY_CYCLES_SHIFT));
}

/* A run of equal accesses that stays within one page. */
typedef struct {
    uint32_t unit, count;
} run_t;

/* The next run of a block, in units of at most `widest`. `room` is how far the page lets it go. */
static run_t next_run(const runtime_t *rt, vaddr_t edge, uint32_t left, uint32_t room,
                      uint32_t widest) {
    uint32_t unit = widest;
    while (edge & (unit - 1) || left < unit)
        unit /= 2;
    if (unit < widest)
        return (run_t){unit, 1};
    return (run_t){unit, MIN(MIN(left, room) >> __builtin_ctz(unit), rt->bulk_accesses)};
}

static uint32_t room_above(vaddr_t address) {
    return PAGE_BYTES - (address & (PAGE_BYTES - 1));
}

static uint32_t room_below(vaddr_t end) {
    return ((end - 1) & (PAGE_BYTES - 1)) + 1;
}

/* Moves a block between guest and host. With `repeat`, every byte written is data[0]. */
static __attribute__((noinline)) void transfer(runtime_t *rt, cpu_direction_t direction,
                                               vaddr_t address, uint8_t *data, uint32_t size,
                                               bool repeat) {
    cpu_port_t *port = rt->port;
    while (size) {
        run_t run = next_run(rt, address, size, room_above(address), WORD_BYTES);
        void *cells = cpu_direct(port->direct[direction], address, run.unit);
        uint32_t done = cells ? run.unit * run.count : run.unit;
        if (!cells)
            access_missed(rt, direction, address, data, done);
        else if (repeat)
            memset(cells, data[0], done);
        else if (direction == CPU_READ)
            memcpy(data, cells, done);
        else
            memcpy(cells, data, done);
        if (cells) {
            hash_accesses(rt, direction, address, cells, run.unit, run.count);
            cpu_charge(port, price_of_hits(port, direction, run.unit, run.count));
        }
        address += done;
        data += repeat ? 0 : done;
        size -= done;
    }
}

/* Most blocks are short, and lie in one open page. Returns their cells, or NULL. A hash needs
 * the single accesses, so then every block goes the longer way. */
static inline void *short_block(const runtime_t *rt, cpu_direction_t direction, vaddr_t address,
                                uint32_t size) {
    return size - 1 < rt->bulk_accesses && size <= room_above(address) && !is_hashing(rt)
               ? cpu_direct(rt->port->direct[direction], address, 1)
               : NULL;
}

/* The sum of what next_run() would make of it: a byte and a halfword to reach a word's edge, then
 * the widest units, and narrower ones for what is left. */
static inline cpu_tally_t block_cost(const cpu_tally_t *costs, vaddr_t address, uint32_t size,
                                     uint32_t widest) {
    uint32_t bytes = address & 1;
    uint32_t halves = (address + bytes) >> 1 & (size - bytes >= 2);
    uint32_t rest = size - bytes - 2 * halves;
    uint32_t words = widest == WORD_BYTES ? rest / WORD_BYTES : 0;
    halves = widest == 1 ? 0 : halves + (rest - words * WORD_BYTES) / 2;
    bytes = size - words * WORD_BYTES - 2 * halves;
    return words * costs[WORD_BYTES] + halves * costs[2] + bytes * costs[1];
}

static inline void charge_block(runtime_t *rt, cpu_direction_t direction, vaddr_t address,
                                uint32_t size) {
    cpu_charge(rt->port, block_cost(rt->port->hit_cost[direction], address, size, WORD_BYTES));
}

static uint32_t widest_unit(vaddr_t to, vaddr_t from) {
    return 1U << __builtin_ctz((to ^ from) | WORD_BYTES);
}

void memory_read(runtime_t *rt, vaddr_t address, void *data, uint32_t size) {
    const void *cells = short_block(rt, CPU_READ, address, size);
    if (!cells) {
        transfer(rt, CPU_READ, address, data, size, false);
        return;
    }
    memcpy(data, cells, size);
    charge_block(rt, CPU_READ, address, size);
}

void memory_write(runtime_t *rt, vaddr_t address, const void *data, uint32_t size) {
    void *cells = short_block(rt, CPU_WRITE, address, size);
    if (!cells) {
        transfer(rt, CPU_WRITE, address, (uint8_t *)data, size, false);
        return;
    }
    memcpy(cells, data, size);
    charge_block(rt, CPU_WRITE, address, size);
}

void memory_fill(runtime_t *rt, vaddr_t address, uint8_t byte, uint32_t size) {
    void *cells = short_block(rt, CPU_WRITE, address, size);
    if (!cells) {
        transfer(rt, CPU_WRITE, address, (uint8_t[]){byte, byte, byte, byte}, size, true);
        return;
    }
    memset(cells, byte, size);
    charge_block(rt, CPU_WRITE, address, size);
}

/* Hashes a run that has just been copied to `target`. */
static void hash_copy(runtime_t *rt, vaddr_t to, vaddr_t from, const char *target, run_t run,
                      bool backwards) {
    for (uint32_t i = 0; is_hashing(rt) && i < run.count; i++) {
        uint32_t offset = (backwards ? run.count - 1 - i : i) * run.unit;
        hash_accesses(rt, CPU_READ, from + offset, target + offset, run.unit, 1);
        hash_accesses(rt, CPU_WRITE, to + offset, target + offset, run.unit, 1);
    }
}

static __attribute__((noinline)) void copy_in_runs(runtime_t *rt, vaddr_t to, vaddr_t from,
                                                   uint32_t size) {
    cpu_port_t *port = rt->port;
    uint32_t widest = widest_unit(to, from);
    bool backwards = to != from && to - from < size;
    while (size) {
        run_t run = backwards
                        ? next_run(rt, to + size, size,
                                   MIN(room_below(to + size), room_below(from + size)), widest)
                        : next_run(rt, to, size, MIN(room_above(to), room_above(from)), widest);
        uint32_t done = run.unit * run.count;
        uint32_t skip = backwards ? size - done : 0;
        const void *source = cpu_direct(port->direct[CPU_READ], from + skip, run.unit);
        void *target = cpu_direct(port->direct[CPU_WRITE], to + skip, run.unit);
        if (source && target) {
            memmove(target, source, done);
            hash_copy(rt, to + skip, from + skip, target, run, backwards);
            cpu_charge(port, run.count * (port->hit_cost[CPU_READ][run.unit] +
                                          port->hit_cost[CPU_WRITE][run.unit]));
        } else {
            done = run.unit;
            skip = backwards ? size - done : 0;
            store_sized(rt, to + skip, done, load_sized(rt, from + skip, done));
        }
        to += backwards ? 0 : done;
        from += backwards ? 0 : done;
        size -= done;
    }
}

void memory_copy(runtime_t *rt, vaddr_t to, vaddr_t from, uint32_t size) {
    cpu_port_t *port = rt->port;
    const void *source = short_block(rt, CPU_READ, from, size);
    void *target = short_block(rt, CPU_WRITE, to, size);
    if (!source || !target) {
        copy_in_runs(rt, to, from, size);
        return;
    }
    memmove(target, source, size);
    uint32_t widest = widest_unit(to, from);
    cpu_charge(port, block_cost(port->hit_cost[CPU_READ], to, size, widest) +
                         block_cost(port->hit_cost[CPU_WRITE], to, size, widest));
}
