// Verilator's run-time library, changed so that a design can neither end the process nor write
// into the workload's standard output.
#include "manners.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <sys/mman.h>

thread_local design_manners *manners;

static void print_list(const char *format, va_list arguments) {
    char *text;
    if ((manners && manners->is_quiet) || vasprintf(&text, format, arguments) < 0)
        return;
    bool is_failure = std::strstr(text, "%Error") || std::strstr(text, "%Fatal");
    if (!(is_failure && manners && manners->is_resetting))
        std::fputs(text, stderr);
    std::free(text);
}

static void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_list(format, arguments);
    va_end(arguments);
}

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF print
#define VL_VPRINTF print_list

#include "verilated.cpp"
#include "verilated_threads.cpp"
#if VM_COVERAGE
#include "verilated_cov.cpp"
#endif

static std::string at_place(const char *file, int line, const char *message) {
    return (file && *file ? std::string(file) + ":" + std::to_string(line) + ": " : "") + message;
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
    throw std::runtime_error(at_place(file, line, message));
}

void vl_stop(const char *file, int line, const char *scope) {
    if (!manners->is_resetting)
        vl_fatal(file, line, scope, "a failed assertion, $error, $fatal or $stop");
    manners->was_excused = true;
}

void vl_finish(const char *file, int line, const char *) {
    throw design_finished(at_place(file, line, "Verilog $finish"));
}

// A model is one aligned object, and its board must start as 0. Pages that the host has dropped
// read as 0, and cost nothing until they are used. Traffic covers a small board, so that
// gets huge pages, which spare the page faults.
void *operator new(size_t bytes, std::align_val_t alignment) {
    constexpr size_t huge_page = 2 << 20; // a multiple of any host's page
    constexpr size_t small_board = 40 << 20;
    size_t dropped = bytes / huge_page * huge_page;
    void *memory;
    if (posix_memalign(&memory, dropped ? huge_page : size_t(alignment), bytes) != 0)
        throw std::bad_alloc();
    madvise(memory, dropped, bytes < small_board ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    if (madvise(memory, dropped, MADV_DONTNEED) != 0)
        dropped = 0;
    std::memset(static_cast<char *>(memory) + dropped, 0, bytes - dropped);
    return memory;
}

void operator delete(void *memory, std::align_val_t) noexcept {
    std::free(memory);
}

void operator delete(void *memory, size_t, std::align_val_t) noexcept {
    std::free(memory);
}
