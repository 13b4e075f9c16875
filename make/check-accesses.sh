#!/bin/sh
# check-accesses.sh: fails if the runtime learns the direct tables, or the price of an access, outside
# the two places that own them. See docs/contributing/native-code.md.
set -eu

status=0

# only PATTERN FILES WHAT: only the files of runtime/ that match FILES may match PATTERN.
only() {
    if grep -rnE --include='*.[ch]' "$1" runtime | grep -vE "^runtime/($2):"; then
        echo "$3" >&2
        status=1
    fi
}

owners='memory/access\.[ch]|x86_64/accesses\.c'

only '\b(hit_cost|cpu_direct|cpu_try_direct|cpu_charge)\b|(->|\.)direct\[' "$owners" \
    'go through runtime/memory/access.h, or in native code through runtime/x86_64/accesses.h'
only '\b(RESERVED_FOR_ACCESSES|R14)\b' 'x86_64/(accesses\.c|convention\.h|assembler\.h|thunks\.c)' \
    'only runtime/x86_64/accesses.c may use the register that holds the direct tables'

# The lowering prepays hits, and the interpreter keeps its tally in a variable, so they ask the price.
only '\bprice_of_hits\b' "$owners|compile/emit\.c|execute/interpreter\.c" \
    'let the functions that make an access charge for it'
exit $status
