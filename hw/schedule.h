/* hw/schedule.h: things to be done at given cycles. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void event_handler_t(void *context, uint64_t cycle);

typedef struct {
    uint64_t cycle;
    event_handler_t *handler;
    void *context;
} event_t;

/* All zeros is an empty schedule. */
typedef struct {
    event_t *events; /* the next is last */
    size_t count;
} schedule_t;

void schedule_free(schedule_t *schedule);

/* Events at one cycle keep their order. Returns false if out of memory. */
bool schedule_add(schedule_t *schedule, event_t event);

/* The cycle of the next event, or UINT64_MAX. */
uint64_t schedule_deadline(const schedule_t *schedule);

/* Removes the next event, which must exist. */
event_t schedule_take(schedule_t *schedule);
