/* mmu/kernel/pager.c: moves pages and page tables into the chips and out again. */
#include <assert.h>

#include "mmu/kernel/kernel.h"
#include "mmu/machine_parts.h"

/*  31                     1   0
 * +------------------------+---+
 * |       swap slot        | 0 |   the entry of a page or a table that is not in the chips
 * +------------------------+---+ */
static uint32_t absent_entry(uint32_t slot) {
    return slot << 1;
}

/* A page that allows nothing stays present, but for the supervisor alone. */
static uint32_t rights_for(protection_t protection) {
    if (protection == PROTECT_READ_WRITE)
        return ENTRY_USER | ENTRY_WRITABLE;
    return protection == PROTECT_READ ? ENTRY_USER : 0;
}

static bool allows(protection_t protection, uint32_t mode) {
    return protection == PROTECT_READ_WRITE ||
           (protection == PROTECT_READ && !(mode & ACCESS_WRITE));
}

static table_t *table_of(process_t *process, uint32_t number) {
    return &process->tables[number / TABLE_ENTRIES];
}

static paddr_t page_entry_address(process_t *process, uint32_t number) {
    return entry_address(table_of(process, number)->frame << PAGE_SHIFT, number % TABLE_ENTRIES);
}

static paddr_t table_entry_address(const table_t *table) {
    return entry_address(table->process->directory, table - table->process->tables);
}

/* ---- The bus ---- */

static bool running(const kernel_t *kernel) {
    return !kernel->machine->halt;
}

static bool halt(kernel_t *kernel, halt_t kind, const message_t *reason) {
    machine_halt(kernel->machine, kind, reason->text);
    return false;
}

static void move(kernel_t *kernel, cpu_direction_t direction, paddr_t at, void *data,
                 uint32_t size) {
    if (running(kernel))
        mmu_physical(&kernel->machine->cpu.mmu, direction, at, data, size);
}

static void write_entry(kernel_t *kernel, paddr_t at, uint32_t entry) {
    move(kernel, CPU_WRITE, at, &entry, ENTRY_BYTES);
}

/* Reads an entry, and halts unless its bits under `mask` are as the kernel left them. */
static uint32_t read_entry(kernel_t *kernel, paddr_t at, uint32_t mask, uint32_t expected) {
    uint32_t entry = expected;
    move(kernel, CPU_READ, at, &entry, ENTRY_BYTES);
    if ((entry & mask) != expected) {
        message_t reason;
        refuse(&reason,
               "a page table is corrupted: the entry at physical address 0x%08x reads 0x%08x, "
               "where the kernel wrote 0x%08x",
               at, entry, (entry & ~mask) | expected);
        halt(kernel, HALT_CORRUPTED, &reason);
    }
    return entry;
}

static uint32_t read_present_entry(process_t *process, uint32_t number) {
    return read_entry(process->kernel, page_entry_address(process, number),
                      page_base(UINT32_MAX) | ENTRY_PRESENT,
                      (uint32_t)process->pages[number].frame << PAGE_SHIFT | ENTRY_PRESENT);
}

/* The INVLPG shares the write's first cycle. Other processes have nothing in the TLB. */
static void replace_present_entry(process_t *process, uint32_t number, uint32_t entry) {
    kernel_t *kernel = process->kernel;
    mmu_t *mmu = &kernel->machine->cpu.mmu;
    bus_catch_up(mmu->bus);
    if (!running(kernel))
        return;
    if (process == kernel->current)
        mmu_control(mmu, CONTROL_INVLPG, number << PAGE_SHIFT);
    mmu_physical(mmu, CPU_WRITE, page_entry_address(process, number), &entry, ENTRY_BYTES);
}

static bool swap_out(kernel_t *kernel, uint32_t frame, uint32_t *slot) {
    uint8_t contents[PAGE_BYTES];
    message_t error;
    move(kernel, CPU_READ, frame << PAGE_SHIFT, contents, PAGE_BYTES);
    if (!running(kernel))
        return false;
    if (!swap_write(&kernel->swap, slot, contents, &error))
        return halt(kernel, HALT_HOST, &error);
    kernel->swap_outs++;
    return true;
}

/* ---- Page tables ---- */

static void hold_table(kernel_t *kernel, table_t *table) {
    if (table->users++ == 0)
        TAILQ_REMOVE(&kernel->idle_tables, table, idle);
}

static void release_table(kernel_t *kernel, table_t *table) {
    if (--table->users == 0)
        TAILQ_INSERT_TAIL(&kernel->idle_tables, table, idle);
}

static void evict_table(kernel_t *kernel, table_t *table) {
    if (table->with_slots > 0 && !swap_out(kernel, table->frame, &table->slot))
        return;
    write_entry(kernel, table_entry_address(table), absent_entry(table->slot));
    TAILQ_REMOVE(&kernel->idle_tables, table, idle);
    table->resident = false;
    frames_give(&kernel->frames, table->frame);
}

/* Leaves the table resident and idle. */
static bool load_table(process_t *process, table_t *table, probe_page_t *record) {
    kernel_t *kernel = process->kernel;
    uint8_t contents[PAGE_BYTES] = {0};
    message_t error;
    table->process = process;
    if (table->slot) {
        read_entry(kernel, table_entry_address(table), UINT32_MAX, absent_entry(table->slot));
        if (!swap_read(&kernel->swap, table->slot, 0, contents, PAGE_BYTES, &error))
            return halt(kernel, HALT_HOST, &error);
    }
    if (!pager_take_frame(kernel, &table->frame, record))
        return false;
    kernel->swap_ins += table->slot != 0;
    kernel->table_swap_ins += table->slot != 0;
    swap_release(&kernel->swap, table->slot);
    table->slot = 0;
    table->resident = true;
    TAILQ_INSERT_TAIL(&kernel->idle_tables, table, idle);
    move(kernel, CPU_WRITE, table->frame << PAGE_SHIFT, contents, PAGE_BYTES);
    write_entry(kernel, table_entry_address(table),
                table->frame << PAGE_SHIFT | ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_USER);
    return true;
}

/* ---- Eviction ---- */

static void vacate(process_t *process, uint32_t number, uint32_t entry) {
    page_t *page = &process->pages[number];
    replace_present_entry(process, number, entry);
    queue_remove(&process->queue, page->frame);
    frames_give(&process->kernel->frames, page->frame);
    release_table(process->kernel, table_of(process, number));
    page->resident = false;
}

static void evict_page(process_t *process, uint32_t number, bool dirty, probe_page_t *record) {
    page_t *page = &process->pages[number];
    uint32_t slot = page_slot(page);
    if (dirty) {
        if (!swap_out(process->kernel, page->frame, &slot))
            return;
        table_of(process, number)->with_slots += page_slot(page) == 0;
        page->from_image = false;
        page->source = slot;
    }
    vacate(process, number, absent_entry(slot));
    if (record) {
        record->evicted = true;
        record->victim = number << PAGE_SHIFT;
        record->victim_process = process->id;
        record->victim_written = dirty;
    }
}

/* The process whose next page to evict has the least key of all. */
static process_t *next_to_lose_a_page(const kernel_t *kernel) {
    process_t *first = NULL;
    for (process_t *other = LIST_FIRST(&kernel->processes); other; other = LIST_NEXT(other, link))
        if (other->queue.count > 0 &&
            (!first || other->queue.heap[0].key < first->queue.heap[0].key))
            first = other;
    assert(first);
    return first;
}

/* Evicts one page of `only`, or if that is NULL, of any process. */
static void evict_some_page(kernel_t *kernel, process_t *only, probe_page_t *record) {
    bool clock = kernel->machine->config.replace == REPLACE_CLOCK;
    /* The hand goes round once at most, even if a broken chip keeps A bits set. */
    uint64_t start = kernel->ticks;
    while (running(kernel)) {
        process_t *process = only ? only : next_to_lose_a_page(kernel);
        resident_t next = process->queue.heap[0];
        uint32_t entry = read_present_entry(process, next.page);
        if (!clock || !(entry & ENTRY_ACCESSED) || next.key > start) {
            if (running(kernel))
                evict_page(process, next.page, entry & ENTRY_DIRTY, record);
            return;
        }
        replace_present_entry(process, next.page, entry & ~ENTRY_ACCESSED);
        queue_set_key(&process->queue, next.frame, ++kernel->ticks);
    }
}

bool pager_take_frame(kernel_t *kernel, uint32_t *frame, probe_page_t *record) {
    while (running(kernel)) {
        if (frames_take(&kernel->frames, frame))
            return true;
        if (TAILQ_EMPTY(&kernel->idle_tables))
            evict_some_page(kernel, NULL, record);
        else
            evict_table(kernel, TAILQ_FIRST(&kernel->idle_tables));
    }
    return false;
}

/* ---- Faults ---- */

bool pager_read_source(const process_t *process, vaddr_t address, uint8_t *data, uint32_t size,
                       message_t *error) {
    const page_t *page = &process->pages[address >> PAGE_SHIFT];
    if (page_slot(page))
        return swap_read(&process->kernel->swap, page->source, page_offset(address), data, size,
                         error);
    uint32_t copied = 0;
    if (page->from_image) {
        const image_t *image = &process->images[page->source];
        uint32_t offset = address - image->address;
        if (offset < image->size) {
            copied = image->size - offset < size ? image->size - offset : size;
            memcpy(data, image->bytes + offset, copied);
        }
    }
    memset(data + copied, 0, size - copied);
    return true;
}

static page_fill_t fill_of(const page_t *page) {
    if (page->from_image)
        return FILL_IMAGE;
    return page_slot(page) ? FILL_SWAP : FILL_ZERO;
}

/* The page's table is resident and held. */
static bool load_page(process_t *process, uint32_t number, probe_page_t *record) {
    kernel_t *kernel = process->kernel;
    page_t *page = &process->pages[number];
    paddr_t at = page_entry_address(process, number);
    uint8_t contents[PAGE_BYTES];
    message_t error;
    uint32_t frame;
    if (page_slot(page))
        read_entry(kernel, at, UINT32_MAX, absent_entry(page->source));
    if (!pager_read_source(process, number << PAGE_SHIFT, contents, PAGE_BYTES, &error))
        return halt(kernel, HALT_HOST, &error);
    if (!pager_take_frame(kernel, &frame, record))
        return false;
    move(kernel, CPU_WRITE, frame << PAGE_SHIFT, contents, PAGE_BYTES);
    write_entry(kernel, at, frame << PAGE_SHIFT | ENTRY_PRESENT | rights_for(page->protection));

    page->resident = true;
    page->frame = frame;
    kernel->ticks++;
    queue_add(&process->queue, (resident_t){kernel->ticks, kernel->ticks, number, frame});
    kernel->swap_ins += page_slot(page) != 0;
    if (record)
        record->fill = fill_of(page);
    return true;
}

/* `pinned` counts the pages that are resident but out of the queue. They are never evicted, even
 * if that takes the process past its limit of frames. */
static void bring_in(process_t *process, uint32_t number, uint32_t pinned, probe_page_t *record) {
    kernel_t *kernel = process->kernel;
    table_t *table = table_of(process, number);
    uint32_t limit = kernel->machine->config.frames;
    while (limit && process->queue.count + pinned >= limit && process->queue.count > 0 &&
           running(kernel))
        evict_some_page(kernel, process, record);
    if (!table->resident && !load_table(process, table, record))
        return;
    hold_table(kernel, table);
    if (!load_page(process, number, record))
        release_table(kernel, table);
}

static page_t *resident_page(process_t *process, vaddr_t address) {
    if (!process || address >= USER_END || !process->pages[address >> PAGE_SHIFT].resident)
        return NULL;
    return &process->pages[address >> PAGE_SHIFT];
}

cpu_status_t kernel_serve_fault(kernel_t *kernel, const access_t *access) {
    process_t *process = kernel->current;
    vaddr_t address = access->response.cr2;
    if (!process || address >= USER_END)
        return CPU_VIOLATION;
    const page_t *page = &process->pages[address >> PAGE_SHIFT];
    if (!page->committed || !allows(page->protection, access->mode))
        return page->committed && page->protection == PROTECT_GUARD ? CPU_GUARD : CPU_VIOLATION;
    if (page->resident) {
        message_t reason;
        refuse(&reason,
               "a page table is corrupted: address 0x%08x faults, though the kernel mapped it "
               "with the entries at physical addresses 0x%08x and 0x%08x",
               address, table_entry_address(table_of(process, address >> PAGE_SHIFT)),
               page_entry_address(process, address >> PAGE_SHIFT));
        halt(kernel, HALT_CORRUPTED, &reason);
        return CPU_HALTED;
    }

    /* An access across pages needs both at once, so the other is no candidate for eviction. */
    bool second = address != access->address;
    const page_t *other =
        resident_page(process, second ? access->address : access_last_page(access));
    resident_t pinned = other ? queue_remove(&process->queue, other->frame) : (resident_t){0};
    bring_in(process, address >> PAGE_SHIFT, other != NULL,
             access->pages ? &access->pages[second] : NULL);
    if (other)
        queue_add(&process->queue, pinned);
    return running(kernel) ? CPU_OK : CPU_HALTED;
}

/* ---- What the rest of the kernel asks ---- */

void kernel_note_use(kernel_t *kernel, const access_t *access) {
    const page_t *first = resident_page(kernel->current, access->address);
    const page_t *last = resident_page(kernel->current, access_last_page(access));
    if (first && first != last)
        queue_set_key(&kernel->current->queue, first->frame, ++kernel->ticks);
    if (last)
        queue_set_key(&kernel->current->queue, last->frame, ++kernel->ticks);
}

/* The furthest use has the least key. Pages never used again go before those, oldest first. */
void process_foresee(process_t *process, vaddr_t address, uint64_t next_use) {
    const page_t *page = resident_page(process, address);
    if (!page || process->kernel->machine->config.replace != REPLACE_OPT)
        return;
    uint64_t arrival = queue_find(&process->queue, page->frame)->arrival;
    queue_set_key(&process->queue, page->frame,
                  next_use == NEVER_AGAIN ? arrival : UINT64_MAX - next_use);
}

void pager_update_rights(process_t *process, uint32_t number) {
    uint32_t entry = read_present_entry(process, number) & ~(ENTRY_USER | ENTRY_WRITABLE);
    replace_present_entry(process, number, entry | rights_for(process->pages[number].protection));
}

void pager_drop(process_t *process, uint32_t number) {
    kernel_t *kernel = process->kernel;
    page_t *page = &process->pages[number];
    table_t *table = table_of(process, number);
    uint32_t slot = page_slot(page);
    /* A table in swap keeps the old entry. It is not present, and the kernel will not read it. */
    if (page->resident)
        vacate(process, number, 0);
    else if (slot && table->resident)
        write_entry(kernel, page_entry_address(process, number), 0);
    swap_release(&kernel->swap, slot);
    table->with_slots -= slot != 0;
    if (table->slot && table->with_slots == 0) {
        swap_release(&kernel->swap, table->slot);
        table->slot = 0;
        write_entry(kernel, table_entry_address(table), 0);
    }
}
