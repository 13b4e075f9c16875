#!/bin/sh
# The benches that need X and Z, and `tenpin check` on the waveform that Icarus writes.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() {
    bench=$1
    shift
    iverilog -g2012 -o "$work/bench" -s "$bench" "$@" rtl/sv/*.sv rtl/sim/*.sv "tests/rtl/$bench.sv"
}

# check STATUS TEXT NAME
check() {
    status=0
    "$TENPIN" check "$work/pins.vcd" >"$work/said" 2>&1 || status=$?
    if [ "$status" -eq "$1" ] && grep -qF "$2" "$work/said"; then
        echo "ok - tenpin check $3"
    else
        cat "$work/said"
        echo "not ok - tenpin check $3"
    fi
}

for lanes in 1 2 4; do
    for bench in boards_bench reset_bench; do
        compile $bench "-P$bench.Lanes=$lanes"
        vvp -n "$work/bench" | grep 'ok - '
    done
done

compile chip_bench
vvp -n "$work/bench" +legal "+vcd=$work/pins.vcd" | grep -q finished
check 0 '' 'accepts the waveform of a legal run'

vvp -n "$work/bench" "+vcd=$work/pins.vcd" >"$work/log"
grep -q finished "$work/log"
grep 'ok - ' "$work/log"
sed -n 's/^chip_bench.u_chip at .* ns: \(.*: needed .*\)/\1/p' "$work/log" >"$work/timed"
[ "$(wc -l <"$work/timed")" -eq 8 ]
while read -r violation; do
    check 1 "$violation" "finds $violation"
done <"$work/timed"
