#!/bin/bash
# time-peers.sh TENPIN HELLO TRACER INPUTS: start-up beside Mono, replay beside lackey, and VCD
# beside Verilator's TRACER, which is given the INPUTS that the RTL gets from the same traffic.
. bench/measure.sh
tenpin=$1
hello=$2

# row NAME UNIT PEER THEIRS OURS SPEED
row() {
    show '%-34s %-10s %9.1f %9.1f %7.2fx' "\"$1, $2\", \"$3\", $4, $5, $6"
}
printf '%-34s %-10s %9s %9s %8s\n' '' peer theirs tenpin speed

theirs=$(RUNS=50 wall_seconds mono "$hello")
ours=$(RUNS=50 wall_seconds "$tenpin" run "$hello")
row 'hello, the whole process' ms mono "$theirs * 1000" "$ours * 1000" "$theirs / $ours"

seq 12000 >"$work/numbers"
theirs=$(cpu_seconds valgrind --tool=lackey --trace-mem=yes --log-file="$work/gzip.lackey" \
    gzip -c "$work/numbers")
ours=$(cpu_seconds "$tenpin" run "$work/gzip.lackey")
lines=$(wc -l <"$work/gzip.lackey")
row 'replay' 'M lines/s' lackey "$lines / $theirs / 1e6" "$lines / $ours / 1e6" "$theirs / $ours"

theirs=$(cpu_seconds "$3" "$4" /dev/null)
theirs="$(cat "$work/out") / $theirs / 1e6"
ours=$(cpu_seconds "$tenpin" trace --random 10M --seed 1 --ram 16M -o /dev/null --as vcd \
    --stats "$work/stats.json")
ours="$(figure cycles) / $ours / 1e6"
row 'VCD' 'M cycles/s' Verilator "$theirs" "$ours" "($ours) / ($theirs)"
