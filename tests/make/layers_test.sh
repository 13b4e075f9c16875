#!/bin/sh
# The check of the layers refuses each kind of include that points the wrong way.
set -u
. tests/support/tap.sh

top=$PWD

# verdict FILE HEADER...: the check's status for a tree whose only includes are those pairs.
verdict() {
    rm -rf "$work/tree" && mkdir "$work/tree" && cd "$work/tree"
    mkdir -p hw mmu runtime io waveforms workloads/traffic explain rtl lib cli && touch lib/tenpin.h
    while [ $# -gt 0 ]; do
        mkdir -p "$(dirname "$1")" && echo "#include $2" >>"$1"
        shift 2
    done
    "$top/make/check-layers.sh"
}

refused() {
    if verdict "$@"; then false; fi
}

check "mmu may include hw" verdict mmu/file.c '"hw/bus.h"'
check "hw may not include mmu" refused hw/file.c '"mmu/tlb.h"'
check "nor by a relative path" refused hw/file.c '"hw/../mmu/tlb.h"'
check "nor in angle brackets" refused runtime/file.c '<io/status.h>'
check "nor GLib" refused hw/file.c '<glib.h>'
check "a watcher may not drive the machine" refused waveforms/file.c '"mmu/kernel/process.h"'
check "the RTL knows no runtime" refused rtl/file.c '"runtime/runtime.h"'
check "a stage may include an earlier one" verdict runtime/gc/file.c '"runtime/types/type.h"'
check "but not a later one" refused runtime/gc/file.c '"runtime/threads/thread.h"'
check "nor may its headers" refused runtime/gc/file.h '"runtime/threads/thread.h"'
check "the top of runtime may include any stage" verdict runtime/file.c '"runtime/inspect/view.h"'
check "and no stage may include the top" refused runtime/inspect/file.c '"runtime/runtime.h"'
check "a new stage needs a place in the order" refused runtime/new/file.c '"runtime/types/type.h"'
check "any stage may ask the seam" verdict runtime/types/file.c '"runtime/library/library.h"'
check "but none may know a library" refused runtime/inspect/file.c '"runtime/library/mono/mono.h"'
check "a library may use the services" verdict runtime/library/mono/file.c '"runtime/files/streams.h"'
check "metadata stands alone" refused runtime/metadata/file.c '"runtime/types/type.h"'
check "folders may form a chain" verdict cli/a/f.c '"cli/b/f.h"' cli/b/f.c '"cli/c/f.h"'
check "but not a circle" refused cli/a/f.c '"cli/b/f.h"' cli/b/f.c '"cli/c/f.h"' cli/c/f.h '"cli/a/f.h"'
check "two may not include each other" refused tests/a/f.c '"tests/b/f.h"' tests/b/f.c '"tests/a/f.h"'
check "nor a folder and its parent" refused rtl/f.c '"rtl/a/f.h"' rtl/a/f.cpp '"rtl/f.h"'
check "workloads know no command line" refused workloads/file.c '"cli/options.h"'
check "random traffic needs only the machine" refused workloads/traffic/file.c '"io/status.h"'
check "the recorder of the page knows no command line" refused explain/file.c '"cli/options.h"'
