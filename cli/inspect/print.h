/* cli/inspect/print.h: each report for a person, made from its JSON alone. */
#pragma once
#include "cli/inspect/sheet.h"

typedef void print_fn(sheet_t *sheet, const json_t *report);
print_fn print_stack, print_object, print_type, print_statics;
print_fn print_heap, print_roots, print_locks, print_map, print_translate, print_il;
print_fn print_profile;
