/* tests/lessons/lesson.h: asks `inspect` and `trace` about one lesson at a time.
 *
 * A `marker` is text that exactly one line of the lesson holds, and stands for the moment before
 * that line first runs; AT_END is the moment when Main returns. Results last until the next lesson
 * starts. $LESSON_COMPILER picks the compiler, and is mcs by default. */
#pragma once
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define AT_END NULL
#define WORDS(...) ((const char *const[]){__VA_ARGS__ __VA_OPT__(, ) NULL})

/* `file` is in examples/lessons/, unless it is a whole path. The options go with every command. It
 * asserts that the lesson runs to the end in lock-step with the RTL. */
void start_lesson(const char *file, const char *const *options);
#define LESSON(file, ...) start_lesson(file, WORDS(__VA_ARGS__))

/* Any command on the lesson, whatever its status. */
outcome_t lesson_command(const char *command, const char *const *options);

/* Of that run, as --stats has it. */
int64_t lesson_stat(const char *path);

/* A member by a dotted path, such as "0.frames.1.start". `find` alone may come to nothing. */
const json_t *find(const json_t *json, const char *path);
int64_t number(const json_t *json, const char *path);
const char *text(const json_t *json, const char *path);

/* The first of a list whose member has that text, or NULL. */
const json_t *item_with(const json_t *list, const char *key, const char *value);

const json_t *lesson_report(const char *marker, const char *kind, const char *const *options);
#define REPORT(marker, kind, ...) lesson_report(marker, kind, WORDS(__VA_ARGS__))

const json_t *variable(const char *marker, const char *path);
const json_t *object_of(const char *marker, const char *path); /* that it refers to, or lies in */
const json_t *type_named(const char *marker, const char *name);
int64_t cycle_at(const char *marker);

#define value_of(marker, path) text(variable(marker, path), "text")
#define target_of(marker, path) number(variable(marker, path), "target")
#define address_of(marker, path) number(variable(marker, path), "address")
#define assert_value(marker, path, expected) assert_string_equal(value_of(marker, path), expected)

/* A figure of the line's profile, such as "boxes". */
int64_t cost(const char *marker, const char *measure);

/* The line's opcodes, each followed by a space. */
const char *il_of(const char *marker);

typedef struct {
    uint64_t cycle;
    bool write;
    uint32_t vaddr, paddr, size, data, chip, a; /* vaddr is 0 for a physical access */
    uint32_t line;                              /* 0 in the library */
    char origin[8];
} transfer_t;

typedef struct {
    const transfer_t *rows;
    size_t count;
} trace_t;

trace_t lesson_trace(const char *const *options);
#define TRACE(...) lesson_trace(WORDS(__VA_ARGS__))

/* All from one moment up to another. */
trace_t between(const char *from, const char *to);

/* The line's own as it first runs, without those of the walker, the kernel and the compiler. */
trace_t on_line(const char *marker);

/* Such as "R:stack W:heap ". */
const char *shape(trace_t trace);

/* How many of the reads ('R') or writes ('W') start within the range. */
size_t touches(trace_t trace, char direction, int64_t start, int64_t size);
