/* workloads/trace_formats.h: one line of another tool's memory-access trace. */
#pragma once
#include <stdint.h>

#include "io/error.h"

typedef enum { FORMAT_LACKEY, FORMAT_DIN, FORMAT_RAMULATOR, FORMAT_DRAMSIM3 } trace_format_t;
#define TRACE_FORMAT_NAMES "lackey|din|ramulator|dramsim3"

typedef enum {
    RECORD_READ,
    RECORD_WRITE,
    RECORD_MODIFY, /* a read, then a write */
    RECORD_FETCH,
    RECORD_FLUSH,
    RECORD_COMMENT,
} record_kind_t;

enum { RECORD_MAX_BYTES = 1 << 16 };

typedef struct {
    record_kind_t kind;
    uint32_t size;
    uint64_t address;
} record_t;

/* `line` has no white space around it. */
bool record_parse(trace_format_t format, const char *line, record_t *record, GError **error);
