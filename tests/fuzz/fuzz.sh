#!/bin/sh
# fuzz.sh OPTION [TARGET...]: runs each fuzz target under one libFuzzer limit, such as -runs=1000 or
# -max_total_time=600, and prints a TAP line for it. An input that fails stays in build/fuzz/TARGET.
set -u

limit=$1
shift
[ $# -gt 0 ] || set -- assembly il mdb pdb lackey din ramulator dramsim3 mem pins vcd part
status=0
export ASAN_OPTIONS="malloc_context_size=4:${ASAN_OPTIONS:-}"

# Compiles the subject into a cache of its own, and prints the assembly's path.
subject() {
    XDG_CACHE_HOME="$PWD/build/fuzz/$1" build/tenpin run tests/fuzz/subject.cs --compiler "$1" \
        >/dev/null 2>&1
    find "build/fuzz/$1" -name '*.exe' -exec ls -t {} + 2>/dev/null | head -n 1
}

by_mcs=$(subject mcs)
for target in "$@"; do
    folder=build/fuzz/$target
    assembly=$by_mcs
    mkdir -p "$folder/corpus"
    case $target in
    assembly) cp "$assembly" "$folder/corpus/" ;;
    il) ;;
    mdb) cp "$assembly.mdb" "$folder/corpus/" ;;
    pdb)
        assembly=$(subject roslyn)
        if [ -z "$assembly" ]; then
            echo "not ok - $target # SKIP its first input needs the .NET SDK"
            continue
        fi
        cp "${assembly%.exe}.pdb" "$folder/corpus/"
        ;;
    *) find examples -name "*.$target" -exec cp {} "$folder/corpus/" \; ;;
    esac
    if FUZZ_TARGET=$target FUZZ_FOLDER=$folder FUZZ_SUBJECT=$assembly build/fuzz/fuzzer "$limit" \
        -seed=1 -timeout=60 -close_fd_mask=3 -artifact_prefix="$folder/" "$folder/corpus" \
        >"$folder/log" 2>&1 </dev/null; then
        echo "ok - $target: $(tail -n 1 "$folder/log")"
    else
        grep -av '^#[0-9]' "$folder/log" | head -n 40
        echo "not ok - $target"
        status=1
    fi
done
exit $status
