#include "hw/host.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t padding(uintptr_t value, size_t alignment) {
    return -value & (alignment - 1);
}

/* Starts on a huge page, so that lazy_expect() can be met with huge pages. */
void *lazy_allocate(size_t bytes) {
    bytes += padding(bytes, sysconf(_SC_PAGESIZE));
    uint8_t *start = mmap(NULL, bytes + HOST_HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = padding((uintptr_t)start, HOST_HUGE_PAGE_BYTES);
    if (before)
        munmap(start, before);
    munmap(start + before + bytes, HOST_HUGE_PAGE_BYTES - before);
    madvise(start + before, bytes, MADV_NOHUGEPAGE);
    return start + before;
}

void lazy_free(void *memory, size_t bytes) {
    if (memory)
        munmap(memory, bytes);
}

void lazy_expect(void *memory, size_t bytes) {
    madvise(memory, bytes, MADV_HUGEPAGE);
}
