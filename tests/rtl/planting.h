/* tests/rtl/planting.h: plants bugs in a design, and checks that random traffic finds each one.
 * All the bugs go into one copy, which reads from a file which of them is active. So a whole list
 * of bugs needs one build. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* The loosest --match that can see a bug. */
typedef enum { AT_RESULTS, AT_TRANSFERS, AT_CYCLES, AT_NO_LEVEL } seen_at_t;

typedef struct {
    const char *name;
    const char *site;  /* text that occurs once, just before an expression that a ';' ends */
    const char *wrong; /* replaces that expression, for which '@' stands */
    uint32_t bits;     /* if any: there is one bug for each, and `mask` has only that bit set */
    seen_at_t level;
    const char *reason; /* why the looser levels cannot see it */
    const char *said;   /* if given, a part of the report */
} bug_t;

typedef struct {
    const char *path;
    const char *machine; /* options, with spaces between them */
    seen_at_t strictest; /* the strictest level at which the design passes */
} subject_t;

/* Asserts that each bug is caught at its level under each of three seeds, and that it shrinks to a
 * short script which the correct design passes. A bug must also pass the level below its own, so a
 * wrong reason fails too. */
void assert_bugs_caught(subject_t subject, const bug_t *bugs, size_t count);

#define ASSERT_BUGS_CAUGHT(subject, bugs) \
    assert_bugs_caught(subject, bugs, sizeof(bugs) / sizeof *(bugs))
