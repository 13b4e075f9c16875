#include "hw/schedule.h"

#include <stdlib.h>

void schedule_free(schedule_t *schedule) {
    free(schedule->events);
}

bool schedule_add(schedule_t *schedule, event_t event) {
    event_t *events = reallocarray(schedule->events, schedule->count + 1, sizeof *events);
    if (!events)
        return false;
    size_t at = schedule->count++;
    for (; at > 0 && events[at - 1].cycle <= event.cycle; at--)
        events[at] = events[at - 1];
    events[at] = event;
    schedule->events = events;
    return true;
}

uint64_t schedule_deadline(const schedule_t *schedule) {
    return schedule->count ? schedule->events[schedule->count - 1].cycle : UINT64_MAX;
}

event_t schedule_take(schedule_t *schedule) {
    return schedule->events[--schedule->count];
}
