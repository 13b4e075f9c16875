#!/bin/bash
# What the timing scripts share. Each runs in the project's root, with $RUNS set. A time is the least
# of that many runs, in seconds of CPU, which other work on the host disturbs less than wall time.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C.UTF-8

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed FORMAT COMMAND...: prints the least sum of the times that FORMAT names for bash's `time`.
# The command must succeed, and its output is left in $work/out.
timed() {
    local TIMEFORMAT=$1 run
    shift
    rm -f "$work/times"
    for ((run = 0; run < RUNS; run++)); do
        if ! { time "$@" >"$work/out" 2>"$work/err" </dev/null; } 2>>"$work/times"; then
            echo "failed: $*" >&2
            cat "$work/err" >&2
            exit 1
        fi
    done
    awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }' "$work/times"
}

cpu_seconds() {
    timed '%3U %3S' "$@"
}

wall_seconds() {
    timed '%3R' "$@"
}

peak_megabytes() {
    env time --format=%M --output="$work/peak" "$@" >/dev/null
    awk '{ print $1 / 1024 }' "$work/peak"
}

# figure KEY: from the last --stats that went to $work/stats.json.
figure() {
    grep -m1 -oP "\"$1\": *\\K[0-9]+" "$work/stats.json"
}

# show FORMAT EXPRESSIONS: printf, for a list of awk's expressions.
show() {
    awk "BEGIN { printf \"$1\\n\", $2 }"
}
