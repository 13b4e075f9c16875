#!/bin/sh
# check-layers.sh: fails if an include points against the layers. See docs/architecture.md.
set -eu

status=0

# layer FOLDER QUOTED: the project's headers that FOLDER may include, besides its own.
layer() {
    if grep -rnE --include='*.[ch]' --include='*.cpp' \
        '^\s*#\s*include\s*("[^"]*/|<(hw|mmu|runtime|io|waveforms|workloads|explain|rtl|lib|cli|tests)/)' "$1" |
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
layer io 'io/'
layer waveforms "$watching|io/"
layer workloads/traffic 'hw/|mmu/'
layer workloads 'hw/|mmu/|runtime/|io/|waveforms/'
layer explain 'hw/|mmu/|runtime/|io/|waveforms/|workloads/'
layer rtl "$watching|mmu/bare\.h|io/|waveforms/|workloads/traffic/"
layer lib 'hw/|mmu/|runtime/'
layer cli 'hw/|mmu/|runtime/|io/|waveforms/|workloads/|explain/|rtl/|lib/tenpin\.h'

# A line for each include that leads to another folder: the two folders, then its file and line.
crossings=$(grep -rnE --include='*.[ch]' --include='*.cpp' --exclude-dir=build --exclude-dir=node_modules \
    '^\s*#\s*include\s*"[^"]*/' -- */ |
    sed -E 's|^(([^:]*)/[^/:]*:[0-9]+):[^"]*"([^"]*)/.*|\2 \3 \1|' | awk '$1 != $2')

# Each stage of runtime/ includes only those before it, and the files at its top come last. The few
# calls that must point the other way are declared in runtime/base/upcalls.h.
stages='metadata base library memory types symbols code gc objects threads compile execute x86_64
        world marshal files reflection natives inspect library/mono library/dotnet'
echo "$crossings" | stages=$stages awk '
    BEGIN {
        count = split(ENVIRON["stages"], names)
        for (i = 1; i <= count; i++)
            rank["runtime/" names[i]] = i
        rank["runtime"] = count + 1
    }
    function refuse(why) { print $3 ": " why; failed = 1 }
    $1 !~ /^runtime/ || $2 !~ /^runtime/ { next }
    !($1 in rank) || !($2 in rank) { refuse(($1 in rank ? $2 : $1) "/ is not in the order of stages"); next }
    rank[$2] > rank[$1] { refuse($2 "/ is a later stage than " $1 "/") }
    END { exit failed }' >&2 || status=1

# No folders include each other, directly or in a circle.
if ! echo "$crossings" | cut -d' ' -f1,2 | sort -u | tsort >/dev/null; then
    echo "the folders above include each other" >&2
    status=1
fi

if grep -rnE '^\s*#\s*include\s*<(glib|gio/|jansson|Zydis/)' hw mmu lib/tenpin.h; then
    echo "hw/, mmu/ and the public header use libc only" >&2
    status=1
fi
exit $status
