#!/bin/sh
# --replace opt holds 200 million accesses, in over 3GB of the host's memory, and no more.
set -u
. tests/support/tap.sh

# replay COUNT STATUS: that many accesses, which go round three pages.
replay() {
    status=0
    yes "$(printf '0 1000\n0 2000\n0 3000')" | head -n "$1" |
        "$TENPIN" run - --format din --replace opt --stats - >"$work/said" 2>&1 || status=$?
    cat "$work/said"
    [ $status -eq "$2" ]
}

at_the_limit() {
    replay 200000000 0
    grep '"hits": 199999997,' "$work/said"
}

past_the_limit() {
    replay 200000001 125
    grep '<stdin>:200000001: .* at most 200000000 accesses' "$work/said"
}

check "--replace opt replays 200 million accesses" at_the_limit
check "and refuses one more" past_the_limit
