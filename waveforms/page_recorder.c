/* waveforms/page_recorder.c: a row for each page of each access: a paging exercise's answer key. */
#include "waveforms/recorder.h"
#include "waveforms/table.h"

typedef struct {
    recorder_t base;
    table_t table;
} pages_t;

static const column_t COLUMNS[] = {
    {"cycle", 8}, {"op", 2},    {"vaddr", 10},      {"dir", 4},    {"table", 5},   {"offset", 6},
    {"set", 3},   {"tlb", 4},   {"tlb_victim", 10}, {"fault", 10}, {"victim", 10}, {"owner", 5},
    {"saved", 5}, {"frame", 7}, {"paddr", 10},      {0},
};

static const char *fault_name(const probe_page_t *page) {
    static const char *const served[] = {
        [FILL_NONE] = "minor", [FILL_ZERO] = "zero", [FILL_IMAGE] = "image", [FILL_SWAP] = "swap"};
    if (page->translated)
        return served[page->fill];
    return page->error_code & ERROR_PRESENT ? "protection" : "violation";
}

static char *put_victim(table_t *table, char *at, const probe_page_t *page) {
    at = table_hex(table, at, page->evicted, page->victim, 8);
    if (!page->evicted)
        return table_nothing(table, table_nothing(table, at));
    at = table_decimal(table, at, page->victim_process);
    return table_text(table, at, page->victim_written ? "yes" : "no");
}

static void on_page(void *context, const probe_page_t *page) {
    pages_t *pages = context;
    table_t *table = &pages->table;
    if (!recorder_wants(&pages->base, true, page->vaddr, page->size))
        return;
    char *at = table_decimal(table, table_start_row(table), page->cycle);
    at = table_text(table, at, page->write ? "W" : "R");
    at = table_hex(table, at, true, page->vaddr, 8);
    at = table_decimal(table, at, directory_index(page->vaddr));
    at = table_decimal(table, at, table_index(page->vaddr));
    at = table_hex(table, at, true, page_offset(page->vaddr), 3);
    at = table_decimal(table, at, page->tlb_set);
    at = table_text(table, at, page->tlb_hit ? "hit" : "miss");
    at = table_hex(table, at, page->tlb_evicted, page->tlb_victim, 8);
    at = page->fault ? table_text(table, at, fault_name(page)) : table_nothing(table, at);
    at = put_victim(table, at, page);
    at = table_hex(table, at, page->translated, page->paddr >> PAGE_SHIFT, 5);
    at = table_hex(table, at, page->translated, page->paddr, 8);
    table_end_row(table, at, recorder_site(&pages->base, page->site));
    recorder_check_sink(&pages->base);
}

recorder_t *page_recorder(const recorder_config_t *config) {
    pages_t *pages = recorder_create(sizeof *pages, config);
    pages->base.probe.page = on_page;
    table_begin(&pages->table, config->sink, config->csv, COLUMNS);
    return &pages->base;
}
