/* hw/origin.h: on whose behalf a transfer crosses the bus. Only observers look at it. */
#pragma once

typedef enum {
    ORIGIN_STACK,
    ORIGIN_HEAP,
    ORIGIN_STATIC,
    ORIGIN_TYPE,
    ORIGIN_CODE,
    ORIGIN_GC,
    ORIGIN_WALKER,
    ORIGIN_KERNEL,
    ORIGIN_REPLAY,
} origin_t;

/* As traces give it: "stack" to "replay". */
const char *origin_name(origin_t origin);
