#!/bin/sh
# A cache whose lines are pages is an LRU TLB, so cachegrind is an oracle for Tenpin's.
set -eu
. tests/support/tap.sh

cc -O1 -static tests/workloads/native/scatter.c -o "$work/scatter"
valgrind --tool=lackey --trace-mem=yes --log-file="$work/trace" "$work/scatter" >/dev/null

for shape in 16x4 4x8; do
    ways=${shape#*x}
    cache=$((${shape%x*} * ways * 4096)),$ways,4096
    valgrind --tool=cachegrind --cache-sim=yes --D1="$cache" --I1="$cache" --LL=8388608,16,4096 \
        --cachegrind-out-file=/dev/null --log-file="$work/log" "$work/scatter" >/dev/null
    theirs=$(awk '/D1 +misses:/ { gsub(",", ""); print $4 }' "$work/log")
    ours=$("$TENPIN" run - --format lackey --tlb "$shape" --tlb-policy lru --stats - <"$work/trace" |
        awk '/"misses"/ { print $2 + 0 }')

    difference=$((ours - theirs))
    verdict="not ok"
    if [ "$theirs" -gt 10000 ] && [ $((${difference#-} * 1000)) -le "$theirs" ]; then
        verdict=ok
    fi
    echo "$verdict - a $shape TLB misses $ours times, and cachegrind's $theirs"
done
