#!/bin/sh
# What `make install` and `make deb` deliver, used from another folder.
set -u
. tests/support/tap.sh

top=$PWD
prefix=$work/prefix
examples=$prefix/share/doc/tenpin/examples
export MAKEFLAGS='' PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
export LD_LIBRARY_PATH="$prefix/lib"
mkdir "$work/elsewhere" && cd "$work/elsewhere" || exit 1

# Neither its cache nor Verilator is needed for the default machine.
works() {
    "$1" run "$examples/hello.cs" | grep Hello
    "$1" trace "$examples/boxing.cs" --method Box -o box.vcd
    "$1" check box.vcd
    "$1" explain "$examples/boxing.cs" -o box.html
    XDG_CACHE_HOME=$work/empty "$1" compare --random 1K
    [ ! -e "$work/empty" ]
}

installed() {
    make -C "$top" install PREFIX="$prefix"
    works tenpin
    tenpin rtl-export rtl
    tenpin compare --random 1K --ram 16M --rtl rtl
}

every_option_is_described() {
    groff -man -ww -z "$prefix/share/man/man1/tenpin.1" 2>warnings
    [ ! -s warnings ]
    groff -man -Tascii -P-cbou "$prefix/share/man/man1/tenpin.1" >manual
    for command in $(tenpin --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p'); do
        grep "tenpin $command " manual
        tenpin "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' | sort -u >options
        complete_words tenpin "$command" -- | sort | diff - options
        grep -vx -e --help options | while read -r option; do
            grep -qE "^ +(-., )?$option( |\$)" manual
            grep -rqE -e "$option([^a-z-]|\$)" "$top/docs" || { echo "docs/ lacks $option" && false; }
        done
    done
    [ "$(complete_words tenpin tr)" = trace ]
    [ "$(complete_words tenpin run --tlb-policy = l)" = lru ]
    [ "$(complete_words tenpin inspect --report he)" = heap ]
    [ -z "$(complete_words tenpin trace -o -)" ]
    [ -z "$(complete_words tenpin run p.cs -- --r)" ]
}

complete_words() {
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _tenpin; printf "%s\n" "${COMPREPLY[@]}"' \
        "$prefix/share/bash-completion/completions/tenpin" "$@"
}

library_is_discreet() {
    nm -D --defined-only "$prefix/lib/libtenpin.so" | awk '$2 != "A" { sub(/@.*/, ""); print $3 }' | sort >exported
    grep -oE '\btenpin_[a-z_]+\(' "$prefix/include/tenpin.h" | tr -d '(' | sort -u | diff - exported
    # Boost.Context has an _exit that is never reached, so for that name our own objects are asked.
    nm -D --undefined-only "$prefix/lib/libtenpin.so" | grep -vw _exit >imported
    find "$top/build/shared/objects" -name '*.o' -exec nm --undefined-only {} + >ours
    grep -qw malloc ours
    cat ours >>imported
    if grep -wE '_?exit|stdout|stderr|(__)?printf(_chk)?|puts|perror|g_print(err)?|signal|sigaction' imported; then
        false
    fi
    c++ -std=c++11 -pedantic -Wall -Werror -fsyntax-only -x c++ "$prefix/include/tenpin.h"
}

c_example() {
    # shellcheck disable=SC2046
    cc -std=c99 -pedantic -Wall -Wextra -Werror "$examples/embed/probe.c" \
        $(pkg-config --cflags --libs tenpin) -o probe
    ./probe >said
    [ "$(sed -n 's/.*: \(write\|read\) \(0x..\).*/\2/p' said | xargs)" = "0x78 0x56 0x34 0x12 0x12" ]
    grep 'the last byte is 0x12' said
}

dpi_example() {
    verilator --binary -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' "$examples/embed/golden_bench.sv" \
        rtl/tenpin_chip.sv -LDFLAGS "$(pkg-config --libs tenpin)"
    obj_dir/Vgolden_bench | grep -E '^[0-9]{4} reads agree'
    prlimit --core=0 obj_dir/Vgolden_bench +stuck 2>&1 | grep "not the model's"
    prlimit --core=0 obj_dir/Vgolden_bench +pulse=10 2>&1 | grep 'tWP'
}

staged_and_removed() {
    stage="$work/a 'stage' é"
    make -C "$top" install DESTDIR="$stage" PREFIX='/opt/my tenpin'
    works "$stage/opt/my tenpin/bin/tenpin"
    PKG_CONFIG_PATH="$stage/opt/my tenpin/lib/pkgconfig" pkg-config --cflags tenpin |
        grep -F -e '-I/opt/my\ tenpin/include'
    for folder in bin lib/tenpin share/doc/tenpin/examples; do
        touch "$stage/opt/my tenpin/$folder/mine"
    done
    make -C "$top" uninstall DESTDIR="$stage" PREFIX='/opt/my tenpin'
    [ "$(find "$stage" ! -type d -printf '%f ')" = "mine mine mine " ]
}

empty_prefix_with_linked_bin() {
    mkdir -p stage/usr/bin && ln -s usr/bin stage/bin
    make -C "$top" install DESTDIR="$PWD/stage" PREFIX=
    stage/bin/tenpin --version
    make -C "$top" uninstall DESTDIR="$PWD/stage" PREFIX=
    [ -z "$(find stage -iname '*tenpin*')" ]
}

installed_links() {
    for page in "$examples"/../*.md "$examples"/../docs/*.md "$examples"/../docs/*/*.md; do
        grep -oE '\]\([^):#]+' "$page" | cut -c 3- | while read -r file; do
            ls "$(dirname "$page")/$file"
        done
    done
}

package() {
    deb=$(make -C "$top" deb | sed -n 's/^Built //p')
    dpkg-deb --field "$deb" Depends | grep 'libglib2.0.*mono-mcs.*verilator'
    dpkg-deb --extract "$deb" unpacked
    works unpacked/usr/bin/tenpin
    [ -z "$(find unpacked ! -type l \( ! -perm -o=r -o -perm -o=w \))" ]
}

check "installed, it runs, traces, explains and compares" installed
check "the manual page, the completion and the docs have every option" every_option_is_described
check "the library exports its header, and neither prints nor exits" library_is_discreet
check "the C example" c_example
check "the DPI-C example passes, and finds what is broken" dpi_example
check "DESTDIR, and make uninstall" staged_and_removed
check "an empty PREFIX, whose bin is a link" empty_prefix_with_linked_bin
check "the installed manual's links lead somewhere" installed_links
if command -v dpkg-deb >/dev/null; then
    check "the Debian package" package
fi
