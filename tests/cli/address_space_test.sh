#!/bin/sh
# Under any `ulimit -v` that lets it load, tenpin works, or says that it lacks memory and gives 125.
set -u
. tests/support/tap.sh

small="--ram=1M --heap-limit=16M"

# sweep FROM STEP TO ARGUMENTS...: in MB. The first must be too little, and the last enough.
sweep() {
    limits=$(seq "$1" "$2" "$3")
    shift 3
    mkdir -p "$work/out"
    "$TENPIN" "$@" # fills the cache
    statuses=
    for limit in $limits; do
        rm -f "$work/out/"*
        status=0
        prlimit --core=0 --as=$((limit << 20)) "$TENPIN" "$@" >/dev/null 2>"$work/said" || status=$?
        echo "${limit}MB: $status $(head -n 1 "$work/said")"
        [ $status -eq 0 ] || { [ $status -eq 125 ] && grep -q '^tenpin: .*memory' "$work/said"; }
        [ -z "$(find "$work/out" -name '.*')" ]
        statuses="$statuses $status"
    done
    case $statuses in " 125 "*" 0") ;; *) false ;; esac
}

compiler_without_memory() {
    XDG_CACHE_HOME=$work/cache prlimit --core=0 --as=$((48 << 20)) \
        "$TENPIN" run examples/hello.cs --ram=1M 2>&1 | grep 'memory'
    [ -z "$(find "$work/cache" -name 'partial*')" ]
}

# Only a run that ends in good order, as libtenpin needs, writes its statistics.
hog() {
    rm -f "$work/stats.json"
    status=0
    prlimit --core=0 --as=$((250 << 20)) "$TENPIN" run tests/cli/hog.cs --ram=64M \
        --heap-limit=256M --stack-size=256K --stats "$work/stats.json" -- "$1" 2>"$work/said" || status=$?
    cat "$work/said"
    [ $status -eq "$2" ]
    [ $status -eq 0 ] || grep 'no more memory\|OutOfMemoryException' "$work/said"
    [ -s "$work/stats.json" ]
}

"$TENPIN" run tests/cli/hog.cs -- nothing # fills the cache
check "a pin script needs no board" prlimit --as=$((80 << 20)) "$TENPIN" run examples/pins/one_chip.pins
check "a modest program" hog nothing 0
check "a program with too many threads" hog threads 1
for kind in handles finalizers gaps monitors events blocks types methods workers text; do
    check "a program with too many $kind" hog $kind 125
done

# shellcheck disable=SC2086
{
    check "a replay" sweep 16 2 80 trace examples/traces/copy.din --ram=1M -o "$work/out/t.vcd"
    check "a program on the default machine" sweep 100 50 1000 run examples/hello.cs
    check "explain" sweep 120 2 240 explain examples/hello.cs $small -o "$work/out/page.html"
    check "inspect" sweep 120 4 240 inspect examples/hello.cs $small --json --all --report heap,type
    check "compare" sweep 20 4 200 compare --random=1K --ram=16M --stats "$work/out/stats.json"
    check "a compile" compiler_without_memory
}
