/* base/start.h: what a run's time and chance begin from. With these two, any run repeats. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t seed;
    int64_t time; /* in microseconds since 1970, UTC */
} start_t;

/* 2000-01-01 UTC, in Unix time. */
enum { FIXED_START_SECONDS = 946684800 };

/* The largest whole number that every JSON reader keeps exact (RFC 7493, section 2.2). */
#define MOST_FRESH_SEED ((UINT64_C(1) << 53) - 1)

/* Seed 0 at 2000-01-01. A program with folders changes real files, which must not get the names or
 * the dates of another run, so it has a fresh seed and the host's time. `folders` may be NULL. */
start_t start_by_default(const char *const *folders);

#define START_TIME_FORM "an ISO 8601 time from 1601 to 9998, such as 2024-05-01T12:30:00Z"

/* The time of day and the zone may be left out, for midnight and UTC. */
bool start_time_parse(const char *text, int64_t *time);

typedef struct {
    char text[sizeof "2000-01-01T00:00:00.000000Z"];
} start_time_text_t;

start_time_text_t start_time_format(int64_t time);
