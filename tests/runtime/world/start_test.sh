#!/bin/sh
# A run's seed and start time, and the times that its files have on the host.
set -u
. tests/support/tap.sh

mcs -out:"$work/start.exe" tests/runtime/world/guests/start.cs

enter() {
    cd "$(mktemp -d -p "$work")"
}

run() {
    "$TENPIN" run "$work/start.exe" --stats "$work/stats.json" "$@"
}

# recorded KEY: its value in the last run's figures, as JSON.
recorded() {
    sed -n "s/^  \"$1\": \([^,]*\),\{0,1\}\$/\1/p" "$work/stats.json"
}

fresh_and_repeatable() {
    enter
    run --dir . --env TMPDIR=. -- chance >one
    run --dir . --env TMPDIR=. -- chance >two
    [ "$(sort -u one two | wc -l)" -eq 14 ]
    [ "$(recorded seed)" -lt 9007199254740992 ]
    cp "$work/stats.json" two.json
    run --dir . --env TMPDIR=. --seed "$(recorded seed)" --start-time "$(recorded start_time | tr -d '"')" -- chance >again
    cmp two again
    cmp two.json "$work/stats.json"
}

fixed_without_folders() {
    [ "$(run -- date)" = "2000-01-01 00:00" ]
    [ "$(recorded seed) $(recorded start_time)" = '0 "2000-01-01T00:00:00Z"' ]
    "$TENPIN" run --random 1000 --seed 7 --stats "$work/stats.json"
    [ "$(recorded seed) $(recorded start_time)" = '7 "2000-01-01T00:00:00Z"' ]
}

given_values() {
    [ "$(run --start-time 1969-07-20T22:17:40.5+02:00 --seed 18446744073709551615 -- date)" = "1969-07-20 20:17" ]
    [ "$(recorded seed) $(recorded start_time)" = '"18446744073709551615" "1969-07-20T20:17:40.500000Z"' ]
    [ "$(run --start-time 2024-02-29 -- date)" = "2024-02-29 00:00" ]
    for bad in soon 2023-02-29 1500-01-01 9999-12-31; do
        run --start-time "$bad" -- date 2>&1 | grep "start-time: '$bad' is not an ISO 8601 time"
    done
}

nanoseconds() {
    date -r "$1" +%s%N
}

# drift SLEEP: the program's clock gets ahead of the host's by so many milliseconds, then falls behind.
drift() {
    enter
    touch before touched
    mkfifo "$work/said$1"
    # shellcheck disable=SC2094 # it is a pipe
    {
        read -r _
        sleep 0.3
        touch theirs
        sleep 0.1
        echo
        cat >"$work/disorder"
    } <"$work/said$1" | run --dir . -- drift "$1" >"$work/said$1"
    cat "$work/disorder"
    [ ! -s "$work/disorder" ]
    sleep 0.1
    touch after
    previous=before
    for name in first theirs last touched after; do
        [ "$(nanoseconds $previous)" -le "$(nanoseconds $name)" ]
        previous=$name
    done
    [ "$(nanoseconds copy) $(nanoseconds same)" = "$(nanoseconds first) $(nanoseconds first)" ]
}

reading_changes_no_trace() {
    enter
    echo text >input
    for year in 1990 1991; do
        touch -a -d $year-01-01 input
        "$TENPIN" trace "$work/start.exe" --dir . --seed 1 --start-time 2030-01-01 -o "$work/$year.csv" -- size
    done
    cmp "$work/1990.csv" "$work/1991.csv"
}

companions_agree() {
    for name in one two; do
        enter
        run --dir . --seed 1 --start-time 2030-01-01 --with "$work/start.exe" -- share >"$work/$name"
    done
    grep '^6402905280' "$work/one"
    cmp "$work/one" "$work/two"
}

check "with folders, all chance is fresh, and the recorded values repeat a run" fresh_and_repeatable
check "without them, every workload starts alike" fixed_without_folders
check "given values are used and recorded exactly" given_values
check "files keep their order when the program's clock is slow" drift 0
check "and when it is an hour fast" drift 3600000
check "a time of access that nobody asks for is in no trace" reading_changes_no_trace
check "programs that run together see the same times in every run" companions_agree
