#!/bin/bash
# time-peers.sh TENPIN HELLO TRACER LOCKSTEP_BENCH: start-up beside Mono, replay beside lackey, and
# VCD beside Verilator's own tracing. The last two arguments are built from bench/rtl/.
. bench/measure.sh
tenpin=$1
hello=$2
tracer=$3
lockstep_bench=$4

# row NAME UNIT PEER THEIRS OURS SPEED
row() {
    show '%-36s %-10s %9.1f %9.1f %7.2fx' "\"$1, $2\", \"$3\", $4, $5, $6"
}
printf '%-36s %-10s %9s %9s %8s\n' '' peer theirs tenpin speed

theirs=$(RUNS=50 wall_seconds mono "$hello")
ours=$(RUNS=50 wall_seconds "$tenpin" run "$hello")
row 'hello, the whole process' ms mono "$theirs * 1000" "$ours * 1000" "$theirs / $ours"

seq 12000 >"$work/numbers"
theirs=$(cpu_seconds valgrind --tool=lackey --trace-mem=yes --log-file="$work/gzip.lackey" \
    gzip -c "$work/numbers")
ours=$(cpu_seconds "$tenpin" run "$work/gzip.lackey")
lines=$(wc -l <"$work/gzip.lackey")
row 'replay' 'M lines/s' lackey "$lines / $theirs / 1e6" "$lines / $ours / 1e6" "$theirs / $ours"

for traffic in program random; do
    "$lockstep_bench" $traffic "$work/inputs"
    theirs=$(cpu_seconds "$tracer" "$work/inputs" /dev/null)
    theirs="$(cat "$work/out") / $theirs / 1e6"
    ours=$(cpu_seconds "$lockstep_bench" $traffic)
    ours="$(cat "$work/out") / $ours / 1e6"
    row "VCD of $traffic traffic" 'M cycles/s' Verilator "$theirs" "$ours" "($ours) / ($theirs)"
done
