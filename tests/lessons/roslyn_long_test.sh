#!/bin/sh
# The lessons hold for Roslyn's IL too. Without an SDK at hand, it installs conda-forge's in build/.
set -eu
if [ -z "${DOTNET_ROOT:-}" ] && ! command -v dotnet >/dev/null; then
    export DOTNET_ROOT="$PWD/build/dotnet/lib/dotnet"
    [ -d "$DOTNET_ROOT" ] || micromamba create -y -q -p "$PWD/build/dotnet" -c conda-forge dotnet-sdk=10.0
fi
for test in tests/lessons/*_test.c; do
    LESSON_COMPILER=roslyn "build/${test%.c}"
done
