/* workloads/traffic/rewrite.h: random changes to a list of operations, for a search for a shorter
 * list with the same effect. Random traffic gives each page its own entries, so it spends three
 * operations on each fill of the TLB. These changes make pages share entries and accesses. */
#pragma once
#include "mmu/random.h"
#include "workloads/traffic/operation.h"

/* Changes the list in place, and returns its new length, which is from 1 to `count`. */
uint32_t rewrite_at_random(operation_t *list, uint32_t count, random_t *random);

enum { MOST_NEW_FILLS = 16, MOST_NEW_OPERATIONS = MOST_NEW_FILLS + 2 };

/* Replaces the accesses of some stretch with a few that do nothing but fill the TLB, at one
 * operation for each fill. The list needs room for MOST_NEW_OPERATIONS more. Returns its length. */
uint32_t rewrite_with_plain_fills(operation_t *list, uint32_t count, random_t *random);
