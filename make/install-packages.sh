#!/bin/sh
# install-packages.sh LIST all|product: installs the packages that are missing, for the product only
# as far as the heading "Tests and lint". Without apt, it prints them.
set -eu

last='$'
[ "$2" = all ] || last='/^# Tests and lint/'
packages=$(sed -n "1,$last{/^#/!p}" "$1" | xargs)
if ! command -v apt-get >/dev/null; then
    echo "Tenpin needs your system's equivalents of these Debian packages: $packages" >&2
    exit 0
fi

# One package may stand in for another: some builds of nodejs provide npm, and conflict with it.
present=$(dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr ', ' '[\n*]')
set --
for package in $packages; do
    echo "$present" | grep -qxF "$package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing the missing packages: $*" >&2
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
