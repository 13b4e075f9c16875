#!/bin/sh
# A replay reads 130MB from a pipe, and writes as much again, in 100MB of address space.
set -eu

for format in vcd csv; do
    verdict="not ok"
    if yes " M 00001ffefff8a0,4                                             " | head -n 2000000 |
        prlimit --as=100000000 "$TENPIN" trace - --format lackey --ram 1M -o /dev/null \
            --as "$format" --stats - | grep -q '"records": 2000000'; then
        verdict=ok
    fi
    echo "$verdict - a long $format trace takes constant memory"
done
