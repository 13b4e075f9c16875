#!/bin/bash
# time-scale.sh TENPIN HELLO SCALE: how time and memory grow with the board and with the work.
# SCALE is bench/scale.cs, compiled.
. bench/measure.sh
tenpin=$1
hello=$2
scale=$3

small=$(cpu_seconds "$tenpin" run "$scale" --ram 1M -- accesses 100000000)
large=$(cpu_seconds "$tenpin" run "$scale" --ram 2G -- accesses 100000000)
show 'the same accesses: %.3f s on a 1MB board, %.3f s on 2GB (%.2fx; within 10%% is the aim)' \
    "$small, $large, $large / $small"

peak=$(peak_megabytes "$tenpin" run "$hello")
show 'host memory of hello: %.1f MB (at most 32)' "$peak"
peak=$(peak_megabytes "$tenpin" run "$scale" --stats "$work/stats.json" -- live 25000000)
touched="$(figure touched) / 1024"
show 'host memory of a large run: %.0f MB for %.0f MB of chips (at most %.0f)' \
    "$peak, $touched, 1.1 * $touched + 64"

# grow NAME COUNT COMMAND...: times the command with COUNT, then ten times it, in place of each @.
grow() {
    local name=$1 count=$2 small large
    shift 2
    small=$(cpu_seconds "${@//@/$count}")
    large=$(cpu_seconds "${@//@/${count}0}")
    show '%-24s %10d %9.3f %9.3f %7.1fx' "\"$name\", $count, $small, $large, $large / $small"
}

for count in 1000000 10000000; do
    awk -v count=$count 'BEGIN { for (i = 0; i < count; i++) printf "%d %x\n", i % 3 == 2, 4194304 + i * 68 % 8388608 }' \
        >"$work/$count.din"
    "$tenpin" trace "$scale" --to $((count / 2)) -o "$work/$((count / 2)).vcd" \
        -- accesses 1000000 >/dev/null
done

printf '\n%-24s %10s %9s %9s %8s\n' 'seconds of CPU' N 'for N' 'for 10N' '(<= 12)'
grow 'live objects' 2000000 "$tenpin" run "$scale" -- live @
grow 'more live objects' 8000000 "$tenpin" run "$scale" --ram 2G -- live @
grow 'allocations' 20000000 "$tenpin" run "$scale" -- allocations @
grow 'threads' 300 "$tenpin" run "$scale" -- threads @
grow 'replayed accesses' 1000000 "$tenpin" run "$work/@.din"
grow 'trace: accesses to VCD' 1000000 "$tenpin" trace "$work/@.din" -o /dev/null --as vcd
grow 'trace: cycles to CSV' 1000000 "$tenpin" trace "$scale" --to @ -o /dev/null --as csv \
    -- accesses 1000000
grow 'check: cycles' 500000 "$tenpin" check "$work/@.vcd"
grow 'explain: steps' 1000 "$tenpin" explain "$scale" --steps @ -o "$work/page.html" \
    -- allocations 10000
grow 'inspect: heap objects' 500000 "$tenpin" inspect "$scale" --report heap -- live @
grow 'inspect: profiled turns' 500000 "$tenpin" inspect "$scale" --report profile -- accesses @
