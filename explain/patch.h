/* explain/patch.h: what turns one JSON value into another. The page's recording.js applies it.
 *
 * Between two objects it is a merge patch (RFC 7386): the members that differ, with null for one
 * that is gone. Between two arrays it is the same by index, with "length" if that differs. Anything
 * else is replaced whole. The values themselves must hold no null. */
#pragma once
#include <jansson.h>

/* NULL if they are equal. Parts that the two share cost nothing to compare. `old` may be NULL. */
json_t *patch_between(json_t *old, json_t *new);
