// Verilator's run-time library, changed so that a design can neither end the process nor write
// into the workload's standard output.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <sys/mman.h>

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_PRINTF(...) std::fprintf(stderr, __VA_ARGS__)
#define VL_VPRINTF(...) std::vfprintf(stderr, __VA_ARGS__)

#include "verilated.cpp"
#include "verilated_threads.cpp"

void vl_fatal(const char *file, int line, const char *, const char *message) {
    std::string place = file && *file ? std::string(file) + ":" + std::to_string(line) + ": " : "";
    throw std::runtime_error(place + message);
}

void vl_finish(const char *file, int line, const char *scope) {
    vl_fatal(file, line, scope, "Verilog $finish");
}

// A model is one aligned object, which Verilator clears. Huge pages spare most of the page faults.
void *operator new(size_t bytes, std::align_val_t alignment) {
    constexpr size_t huge_page = 2 << 20;
    void *memory;
    if (posix_memalign(&memory, bytes < huge_page ? size_t(alignment) : huge_page, bytes) != 0)
        throw std::bad_alloc();
    if (bytes >= huge_page)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}
