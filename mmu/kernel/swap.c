#include "mmu/kernel/swap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not /tmp, which is often the host's memory. */
static const char *directory_of(const swap_t *swap) {
    const char *directory = swap->directory ? swap->directory : getenv("TMPDIR");
    return directory && *directory ? directory : "/var/tmp";
}

static bool failed(const swap_t *swap, const char *verb, message_t *error) {
    return refuse(error, "cannot %s the swap file in %.200s: %s", verb, directory_of(swap),
                  strerror(errno));
}

static bool create_file(swap_t *swap) {
    char *path;
    if (asprintf(&path, "%s/tenpin-swap-XXXXXX", directory_of(swap)) < 0)
        return false;
    swap->file = mkostemp(path, O_CLOEXEC);
    swap->has_file = swap->file >= 0;
    if (swap->has_file)
        unlink(path);
    free(path);
    return swap->has_file;
}

void swap_close(swap_t *swap) {
    if (swap->has_file)
        close(swap->file);
    free(swap->freed);
}

static uint32_t take_slot(swap_t *swap) {
    if (swap->freed_count > 0)
        return swap->freed[--swap->freed_count];
    if (swap->slots == swap->capacity) {
        uint32_t capacity = swap->capacity * 2 + 256;
        uint32_t *freed = reallocarray(swap->freed, capacity, sizeof *freed);
        if (!freed)
            return 0;
        swap->freed = freed;
        swap->capacity = capacity;
    }
    return ++swap->slots;
}

void swap_release(swap_t *swap, uint32_t slot) {
    if (slot != 0)
        swap->freed[swap->freed_count++] = slot;
}

static off_t position(uint32_t slot) {
    return (off_t)(slot - 1) * PAGE_BYTES;
}

/* A disk that fills takes part of a write, and says why only at the next. */
static bool write_page(const swap_t *swap, uint32_t slot, const uint8_t *page) {
    for (ssize_t done = 0; done < PAGE_BYTES;) {
        ssize_t count = pwrite(swap->file, page + done, PAGE_BYTES - done, position(slot) + done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? count : 0;
    }
    return true;
}

bool swap_write(swap_t *swap, uint32_t *slot, const void *page, message_t *error) {
    if (!swap->has_file && !create_file(swap))
        return failed(swap, "create", error);
    uint32_t target = *slot ? *slot : take_slot(swap);
    if (target == 0 || !write_page(swap, target, page)) {
        if (*slot == 0)
            swap_release(swap, target);
        return failed(swap, "write", error);
    }
    *slot = target;
    return true;
}

bool swap_read(const swap_t *swap, uint32_t slot, uint32_t offset, void *data, uint32_t size,
               message_t *error) {
    ssize_t count = TEMP_FAILURE_RETRY(pread(swap->file, data, size, position(slot) + offset));
    if (count >= 0 && count != size)
        errno = EIO;
    return count == size || failed(swap, "read", error);
}
