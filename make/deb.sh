#!/bin/sh
# deb.sh VERSION: packs what `make install` would install as build/tenpin_VERSION_ARCH.deb.
set -eu
umask 022

version=$1
architecture=$(dpkg --print-architecture)
libdir=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
package=$PWD/build/tenpin_${version}_$architecture.deb
work=$(mktemp -d "$PWD/build/deb-XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/debian/tenpin

DESTDIR=$root PREFIX=/usr LIBDIR=$libdir make/install.sh install "$version" >/dev/null
cd "$root"
rm usr/lib/tenpin/installed
set -- usr/lib/tenpin/tenpin usr/lib/tenpin/models/*.so ".$libdir/libtenpin.so.$version"
strip --strip-unneeded "$@"
gzip -9n usr/share/man/man1/tenpin.1
cp usr/share/doc/tenpin/LICENSE usr/share/doc/tenpin/copyright

mkdir DEBIAN
touch "$work/debian/control"
libraries=$(cd "$work" && for file; do echo "debian/tenpin/$file"; done | xargs dpkg-shlibdeps -O)
echo "activate-noawait ldconfig" >DEBIAN/triggers
echo "libtenpin ${version%%.*} tenpin (>= $version)" >DEBIAN/shlibs
find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums
cat >DEBIAN/control <<EOF
Package: tenpin
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Tenpin}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk usr | cut -f 1)
Depends: ${libraries#*=}, mono-devel, mono-mcs, verilator, g++
Recommends: gtkwave
Section: electronics
Priority: optional
Description: runs .NET programs on a computer built from 1KB memory chips
 Tenpin follows a line of C# down to the pins of the memory chips, and checks
 its model of the machine against SystemVerilog on every cycle. This package
 also holds libtenpin and its header.
EOF
dpkg-deb --root-owner-group -Zgzip --build . "$package" >/dev/null
echo "Built $package"
