#!/bin/sh
# The check of accesses keeps prices and the direct tables with their owners.
set -u
. tests/support/tap.sh

top=$PWD

# verdict FILE LINE: the check's status for a runtime that has only that line.
verdict() {
    rm -rf "$work/tree" && mkdir -p "$work/tree/runtime/$(dirname "$1")" && cd "$work/tree"
    echo "$2" >"runtime/$1"
    "$top/make/check-accesses.sh"
}

refused() {
    if verdict "$@"; then false; fi
}

check "an owner may know a price" verdict memory/access.c 'port->hit_cost[0][4]'
check "a native may not" refused natives/array.c 'port->hit_cost[0][4]'
check "nor ask for one" refused natives/array.c 'price_of_hits(port, 0, 4, 1)'
check "the lowering may ask" verdict compile/emit.c 'price_of_hits(port, 0, 4, 1)'
check "but not read a table" refused compile/emit.c 'port->direct[0]'
check "native code has one owner" refused x86_64/objects.c 'mem(RESERVED_FOR_ACCESSES, 0, 8)'
