#!/bin/bash
# time-programs.sh PEER TENPIN ASSEMBLY... -- [OPTION...]: times `tenpin run` beside a peer, which is
# interpreter or cachegrind. It fails if a program fails, or prints something else under Tenpin.
. bench/measure.sh

case $1 in
interpreter) peer=(mono --interpreter) ;;
cachegrind) peer=(valgrind --tool=cachegrind --cache-sim=yes --smc-check=all-non-file
    --cachegrind-out-file=/dev/null mono) ;;
esac
printf '%-16s %12s %12s %8s %10s\n' 'seconds of CPU' "$1" tenpin speed Mcycles/s
tenpin=$(realpath "$2")
shift 2
assemblies=()
while [ "$1" != -- ]; do
    assemblies+=("$(realpath "$1")")
    shift
done
shift

# The compiler is the one program that takes arguments.
cp bench/programs/linq.cs "$work"
cd "$work"
for assembly in "${assemblies[@]}"; do
    name=$(basename "$assembly" .exe)
    arguments=()
    if [ "$name" = mcs ]; then
        arguments=(linq.cs -out:linq.exe)
    fi
    theirs=$(cpu_seconds "${peer[@]}" "$assembly" "${arguments[@]}")
    mv out expected
    ours=$(cpu_seconds "$tenpin" run "$assembly" --seed 0 --start-time 2000-01-01 --dir . --stats stats.json "$@" -- "${arguments[@]}")
    if ! diff expected out >&2; then
        echo "$name: the outputs of mono (<) and tenpin (>) differ" >&2
        exit 1
    fi
    show '%-16s %12.3f %12.3f %7.2fx %10.0f' \
        "\"$name\", $theirs, $ours, $theirs / $ours, $(figure cycles) / $ours / 1e6"
    echo "$theirs $ours $(figure cycles)" >>rows
done
awk '{ speed += log($1 / $2); rate += log($3 / $2 / 1e6) }
     END { printf "%-42s %7.2fx %10.0f\n", "geometric mean", exp(speed / NR), exp(rate / NR) }' rows
