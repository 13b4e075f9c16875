#!/bin/sh
# Runs the programs again on the class library of Mono 6.12: the installation that $MONO_612 names,
# or else conda-forge's, which micromamba installs under build/.
set -eu

prefix=${MONO_612:-$PWD/build/mono-6.12}
[ -x "$prefix/bin/mono" ] || micromamba create -y -q -p "$prefix" -c conda-forge mono=6.12

# Tenpin takes the library of the mono on PATH, which is then the oracle too.
export PATH="$prefix/bin:$PATH"
source=build/tests/runtime/world/version.cs
echo 'class P { static void Main() { System.Console.WriteLine(typeof(object).Assembly
    .GetType("Consts").GetField("MonoVersion").GetRawConstantValue()); } }' >"$source"
"$TENPIN" run "$source" | grep '^6\.12\.'
PATH=${PATH#*:} "$TENPIN" run "$source" --class-library "$prefix" | grep '^6\.12\.'

for test in programs/programs world/world world/compilers world/replaced; do
    "build/tests/runtime/${test}_test"
done
