#include "rtl/difference.h"

#include "hw/pins.h"

typedef struct {
    char text[96];
} words_t;

G_GNUC_PRINTF(1, 2) static words_t say(const char *format, ...) {
    words_t words;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

bool differ(rtl_verdict_t *verdict, const char *signal, const char *model, const char *rtl) {
    verdict->differs = true;
    g_strlcpy(verdict->signal, signal, sizeof verdict->signal);
    g_strlcpy(verdict->model, model, sizeof verdict->model);
    g_strlcpy(verdict->rtl, rtl, sizeof verdict->rtl);
    return false;
}

bool differ_in_number(rtl_verdict_t *verdict, const char *signal, uint32_t model, uint32_t rtl) {
    return differ(verdict, signal, say("0x%08x", model).text, say("0x%08x", rtl).text);
}

static words_t say_a(run_t run) {
    return say("0x%03x", run.place % CHIP_BYTES);
}

static words_t say_chips(uint32_t lanes, run_t run) {
    uint32_t rank = run.place / CHIP_BYTES;
    words_t words = say("%s", run.status & RTL_SELECTED ? "" : "none ");
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (run.status >> lane & 1)
            words = say("%s%u ", words.text, rank * lanes + lane);
    return say("%s(rank %u)", words.text, rank);
}

static words_t say_lane(wires_t d, uint32_t lane) {
    if (d.z >> 8 * lane & 0xff)
        return say("zz");
    return d.x >> 8 * lane & 0xff ? say("xx") : say("%02x", d.high >> 8 * lane & 0xff);
}

static words_t say_d(uint32_t lanes, run_t run) {
    words_t words = say("0x");
    for (uint32_t lane = lanes; lane--;)
        words = say("%s%s", words.text, say_lane(run_pins(run, lanes).d, lane).text);
    return say("%s%s", words.text, run.status & RTL_CONTENTION ? " from two drivers" : "");
}

static const char *say_level(run_t run, uint32_t bit) {
    return run.status & bit ? "1" : "0";
}

static const char *say_response(run_t run) {
    if (run.status & RTL_FAULT)
        return run.status & RTL_DONE ? "a page fault" : "a page fault, but not done";
    return run.status & RTL_DONE ? "done" : "none";
}

bool differ_in_cycle(rtl_verdict_t *verdict, uint32_t lanes, run_t model, run_t rtl) {
    uint32_t status = model.status ^ rtl.status;
    if (model.place % CHIP_BYTES != rtl.place % CHIP_BYTES)
        return differ(verdict, "A", say_a(model).text, say_a(rtl).text);
    if (model.place != rtl.place || status & RTL_SELECTED)
        return differ(verdict, "selected chips", say_chips(lanes, model).text,
                      say_chips(lanes, rtl).text);
    if (status & RTL_RD)
        return differ(verdict, "RD", say_level(model, RTL_RD), say_level(rtl, RTL_RD));
    if (status & RTL_WR)
        return differ(verdict, "WR", say_level(model, RTL_WR), say_level(rtl, RTL_WR));
    if ((model.d ^ rtl.d) & ~model.unknown || status & (RTL_DRIVEN | RTL_CONTENTION))
        return differ(verdict, "D", say_d(lanes, model).text, say_d(lanes, rtl).text);
    return differ(verdict, "response", say_response(model), say_response(rtl));
}

bool differ_in_first_half(rtl_verdict_t *verdict, uint32_t lanes, run_t model, run_t rtl) {
    differ_in_cycle(verdict, lanes, model, rtl);
    g_strlcat(verdict->signal, ", in the first half of the cycle", sizeof verdict->signal);
    return false;
}

static words_t say_entry(uint32_t entry) {
    return say("0x%08x, with A %s and D %s", entry, entry & ENTRY_ACCESSED ? "set" : "clear",
               entry & ENTRY_DIRTY ? "set" : "clear");
}

bool differ_in_entry(rtl_verdict_t *verdict, page_walk_level_t model, uint32_t rtl) {
    const char *part = "";
    switch (model.entry ^ rtl) {
    case ENTRY_ACCESSED: part = "A bit of the "; break;
    case ENTRY_DIRTY: part = "D bit of the "; break;
    case ENTRY_ACCESSED | ENTRY_DIRTY: part = "A and D bits of the "; break;
    }
    return differ(verdict, say("%sentry at 0x%08x", part, model.address).text,
                  say_entry(model.entry).text, say_entry(rtl).text);
}

bool differ_in_cell(rtl_verdict_t *verdict, uint32_t lanes, paddr_t address, uint8_t model,
                    uint8_t rtl) {
    cell_place_t place = cell_place(lanes, address);
    words_t signal = say("memory at 0x%08x (chip %u, A=0x%03x)", address, place.chip, place.a);
    return differ(verdict, signal.text, say("0x%02x", model).text, say("0x%02x", rtl).text);
}

static words_t say_transfer(uint32_t lanes, run_t run) {
    static const char *const kinds[] = {NULL, "read", "write", "RD with WR"};
    const char *kind = kinds[(run.status & (RTL_RD | RTL_WR)) / RTL_RD];
    if (!kind)
        return say("none");
    return say("%s at A=%s of chips %s", kind, say_a(run).text, say_chips(lanes, run).text);
}

bool differ_in_transfer(rtl_verdict_t *verdict, uint32_t lanes, run_t model, run_t rtl) {
    return differ(verdict, "transfer", say_transfer(lanes, model).text,
                  say_transfer(lanes, rtl).text);
}

static words_t say_outcome(bool fault, uint32_t error_code, uint32_t cr2, uint32_t words) {
    words_t moved = say("%u word%s moved", words, words == 1 ? "" : "s");
    if (!fault)
        return say("done, %s", moved.text);
    return say("page fault, error code 0x%x, CR2 0x%08x, %s", error_code, cr2, moved.text);
}

bool differ_in_response(rtl_verdict_t *verdict, const bus_step_t *step, const rtl_outputs_t *rtl,
                        uint32_t words_moved) {
    bool fault = rtl->late.status & RTL_FAULT;
    words_t model =
        say_outcome(step->fault, step->error_code, step->paddr[0], step->fault ? 0 : step->words);
    words_t theirs = rtl->late.status & RTL_DONE
                         ? say_outcome(fault, rtl->error, rtl->address, words_moved)
                         : say("not done, %u moved", words_moved);
    return differ(verdict, step->fault || fault ? "fault" : "response", model.text, theirs.text);
}

char *rtl_describe_access(const rtl_access_t *access) {
    uint32_t command = access->command, size = command & RTL_SIZE;
    const char *privilege = command & RTL_USER ? "user" : "supervisor";
    const char *mode = command & RTL_PHYSICAL ? "physical" : privilege;
    return g_strdup_printf("%s %s of %u byte%s at 0x%08x", mode,
                           command & RTL_WRITE ? "write" : "read", size, size == 1 ? "" : "s",
                           access->address);
}
