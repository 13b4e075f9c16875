#!/bin/bash
# time-programs.sh RUNS TENPIN ASSEMBLY... -- [OPTION...]: times `tenpin run` beside
# `mono --interpreter`, and fails if a program fails or prints something else under Tenpin.
# A time is the least of RUNS, in seconds of CPU, which other work disturbs less than wall time.
set -euo pipefail
export LC_ALL=C.UTF-8
TIMEFORMAT='%3U %3S'

runs=$1
tenpin=$2
shift 2
assemblies=()
while [ "$1" != -- ]; do
    assemblies+=("$1")
    shift
done
shift

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure LABEL COMMAND...: leaves the output in LABEL.out, and adds a line to LABEL.times.
measure() {
    local files=$work/$1
    shift
    if ! { time "$@" >"$files.out" 2>"$files.err" </dev/null; } 2>>"$files.times"; then
        echo "failed: $*" >&2
        cat "$files.err" >&2
        exit 1
    fi
}

least_time() {
    awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }' "$work/$1.times"
}

# Prints NAME MONO_SECONDS TENPIN_SECONDS CYCLES.
time_program() {
    local assembly=$1 run
    shift
    rm -f "$work"/*
    for ((run = 0; run < runs; run++)); do
        measure mono mono --interpreter "$assembly"
        measure tenpin "$tenpin" run "$assembly" --stats "$work/stats.json" "$@"
        if ! diff "$work/mono.out" "$work/tenpin.out" >&2; then
            echo "$assembly: the outputs of mono (<) and tenpin (>) differ" >&2
            exit 1
        fi
    done
    echo "$(basename "$assembly" .exe) $(least_time mono) $(least_time tenpin)" \
        "$(grep -m1 -oP '"cycles": *\K[0-9]+' "$work/stats.json")"
}

printf '%-16s %10s %10s %8s %10s\n' program 'mono (s)' 'tenpin (s)' speed Mcycles/s
for assembly in "${assemblies[@]}"; do
    time_program "$assembly" "$@" | tee -a "$work/.rows" |
        awk '{ printf "%-16s %10.3f %10.3f %7.2fx %10.0f\n", $1, $2, $3, $2 / $3, $4 / $3 / 1e6 }'
done
awk '{ speed += log($2 / $3); rate += log($4 / $3 / 1e6) }
     END { printf "%-38s %7.2fx %10.0f\n", "geometric mean", exp(speed / NR), exp(rate / NR) }' \
    "$work/.rows"
