#!/bin/sh
# The check of the layers refuses each kind of include that points the wrong way.
set -u
. tests/support/tap.sh

top=$PWD

# verdict FILE HEADER: the check's status for a tree whose only include is that.
verdict() {
    rm -rf "$work/tree" && mkdir "$work/tree" && cd "$work/tree"
    mkdir hw mmu runtime waveforms rtl lib cli && touch lib/tenpin.h
    mkdir -p "$(dirname "$1")" && echo "#include $2" >"$1"
    "$top/make/check-layers.sh"
}

refused() {
    if verdict "$@"; then false; fi
}

check "mmu may include hw" verdict mmu/file.c '"hw/bus.h"'
check "hw may not include mmu" refused hw/file.c '"mmu/tlb.h"'
check "nor by a relative path" refused hw/file.c '"hw/../mmu/tlb.h"'
check "nor in angle brackets" refused runtime/file.c '<cli/status.h>'
check "nor GLib" refused hw/file.c '<glib.h>'
check "a watcher may not drive the machine" refused waveforms/file.c '"mmu/kernel/process.h"'
check "the RTL knows no runtime" refused rtl/file.c '"runtime/runtime.h"'
check "a stage may call a later one" verdict runtime/gc/file.c '"runtime/threads/thread.h"'
check "its header may include an earlier one" verdict runtime/gc/file.h '"runtime/types/type.h"'
check "but not a later one" refused runtime/gc/file.h '"runtime/threads/thread.h"'
check "metadata stands alone" refused runtime/metadata/file.c '"runtime/types/type.h"'
