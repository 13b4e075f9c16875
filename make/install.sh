#!/bin/sh
# install.sh install|uninstall VERSION, with $PREFIX, $LIBDIR and $DESTDIR.
set -eu
umask 022

action=$1
version=$2
soname=libtenpin.so.${version%%.*}

# The shell leaves the ~ of PREFIX=~/x alone.
absolute() {
    case $1 in
    \~ | \~/*) printf '%s\n' "$HOME${1#\~}" ;;
    /* | '') printf '%s\n' "$1" ;;
    *) printf '%s\n' "$PWD/$1" ;;
    esac
}
prefix=$(absolute "${PREFIX?}")
libdir=$(absolute "${LIBDIR?}")
stage=${DESTDIR:+$(absolute "$DESTDIR")}
root=$stage$prefix
lib=$stage$libdir

manual=$root/share/man/man1/tenpin.1
completion=$root/share/bash-completion/completions/tenpin
doc=$root/share/doc/tenpin

# What was put in Tenpin's own two folders, where the user may keep things too.
manifest=$root/lib/tenpin/installed

remove() {
    rm -f "$root/bin/tenpin" "$root/include/tenpin.h" "$manual" "$completion" \
        "$lib/libtenpin.so" "$lib/$soname" "$lib/libtenpin.so.$version" "$lib/pkgconfig/tenpin.pc"
    [ -f "$manifest" ] || return 0
    files=$(cat "$manifest")
    rm "$manifest"
    printf '%s\n' "$files" | while IFS= read -r file; do
        rm -f "$root/$file"
        (cd "$root/" && rmdir -p "${file%/*}" 2>/dev/null) || true
    done
}

# pkg-config splits its flags as a shell does.
escaped() {
    printf '%s\n' "$1" | sed "s/[ '\"#\\\\]/\\\\&/g"
}

# The manual's links and commands are relative to the top of the tree.
documents() {
    find README.md CHANGELOG.md LICENSE packages.txt docs examples waveforms/layouts rtl/sim \
        runtime/inspect/inspect.h runtime/inspect/profile.h tests/rtl/equivalent_mutants.txt -type f
}

copy() {
    mkdir -p "$root/bin" "$lib/pkgconfig" "${manual%/*}" "${completion%/*}" "$doc"
    mkdir -p "$root/lib/tenpin"
    {
        printf 'lib/tenpin/%s\n' tenpin
        find build/models -name '*.so' -printf 'lib/tenpin/models/%f\n'
        documents | sed 's|^|share/doc/tenpin/|'
    } >"$manifest"
    # tenpin looks for the default machine's RTL model beside its real file.
    install -D build/tenpin "$root/lib/tenpin/tenpin"
    install -D -m 644 -t "$root/lib/tenpin/models" build/models/*.so
    ln -sr "$root/lib/tenpin/tenpin" "$root/bin/tenpin"
    build/tenpin --manual >"$manual"
    build/tenpin --completion >"$completion"

    install -D -m 644 lib/tenpin.h "$root/include/tenpin.h"
    install -m 644 "build/$soname" "$lib/libtenpin.so.$version"
    ln -s "libtenpin.so.$version" "$lib/$soname"
    ln -s "$soname" "$lib/libtenpin.so"
    cat >"$lib/pkgconfig/tenpin.pc" <<EOF
includedir=$(escaped "$prefix/include")
libdir=$(escaped "$libdir")

Name: tenpin
Description: A 32-bit computer built from 1KB memory chips, and a .NET runtime for it
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} -ltenpin
EOF

    documents | xargs -d '\n' cp --parents --no-preserve=mode -t "$doc"
}

if [ "$(realpath -m "$doc")" = "$(pwd -P)" ]; then
    echo "This checkout is where the manual would go; move it, or choose another PREFIX" >&2
    exit 1
fi
remove
if [ "$action" = install ]; then
    copy
    echo "Installed $root/bin/tenpin; the manual and the examples are in $doc"
fi
# Only the system's own library folders are in the loader's cache.
if [ -z "$stage" ] && [ "$(id -u)" -eq 0 ]; then
    case $libdir in /usr/*) ldconfig ;; esac
fi
