#!/bin/sh
# check-layers.sh: fails if an include points against the layers. See docs/architecture.md.
set -eu

status=0

# layer FOLDER QUOTED: the project's headers that FOLDER may include, besides its own.
layer() {
    if grep -rnE --include='*.[ch]' --include='*.cpp' \
        '^\s*#\s*include\s*("[^"]*/|<(hw|mmu|runtime|waveforms|rtl|lib|cli|tests)/)' "$1" |
        grep -vE "include \"($1/|$2)[a-z0-9_/]*(\\.h)?\""; then
        echo "$1/ may not include the above" >&2
        status=1
    fi
}

# What watches a machine sees its probe, its configuration and its cells, but cannot drive it.
watching='hw/(probe|pins|place|origin|datasheet|chip)|mmu/machine\.h'

layer hw 'hw/'
layer mmu 'hw/'
layer runtime 'hw/|mmu/'
layer waveforms "$watching"
layer rtl "$watching|waveforms/"
layer lib 'hw/|mmu/|runtime/'
layer cli 'hw/|mmu/|runtime/|waveforms/|rtl/|lib/tenpin\.h'

# The stages of runtime/ call one another, as running code loads types and compiles more. But a
# header includes only the stages before its own, and reading metadata needs no other stage at all.
later='metadata memory types symbols shim gc objects threads natives compile execute files reflection
       x86_64 inspect'
while [ -n "$later" ]; do
    # shellcheck disable=SC2086
    set -- $later
    stage=$1
    shift
    later=$*
    files='*.h'
    [ "$stage" != metadata ] || files='*.[ch]'
    if grep -rsnE --include="$files" "include \"runtime/($(echo "$later" | tr ' ' '|'))/" "runtime/$stage"; then
        echo "runtime/$stage/ may not include the above, which is a later stage" >&2
        status=1
    fi
done

if grep -rnE '^\s*#\s*include\s*<(glib|gio/|jansson|Zydis/)' hw mmu lib/tenpin.h; then
    echo "hw/, mmu/ and the public header use libc only" >&2
    status=1
fi
exit $status
