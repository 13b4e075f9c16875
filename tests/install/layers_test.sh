#!/bin/sh
# The check of the layers refuses each kind of include that points the wrong way.
set -u
. tests/support/tap.sh

top=$PWD

# verdict FOLDER HEADER: the check's status for a tree whose only include is that.
verdict() {
    rm -rf "$work/tree" && mkdir "$work/tree" && cd "$work/tree"
    mkdir hw mmu runtime waveforms rtl lib cli && touch lib/tenpin.h
    echo "#include $2" >"$1/file.c"
    "$top/make/check-layers.sh"
}

refused() {
    if verdict "$@"; then false; fi
}

check "mmu may include hw" verdict mmu '"hw/bus.h"'
check "hw may not include mmu" refused hw '"mmu/tlb.h"'
check "nor by a relative path" refused hw '"hw/../mmu/tlb.h"'
check "nor in angle brackets" refused runtime '<cli/status.h>'
check "nor GLib" refused hw '<glib.h>'
check "a watcher may not drive the machine" refused waveforms '"mmu/kernel/process.h"'
check "the RTL knows no runtime" refused rtl '"runtime/runtime.h"'
