#!/bin/sh
# demo.sh TENPIN FOLDER: follows one C# program down to the pins. The traces go in FOLDER.
set -eu

tenpin=$1
folder=$2
program=examples/boxing.cs
mkdir -p "$folder"

show() {
    printf '\n$ tenpin %s\n' "$*"
    "$tenpin" "$@" 2>&1
}

show run $program --summary

show trace $program --method Box -o "$folder/boxing.txt"
echo "The last reads and writes of Box(0x12345678), at the pins:"
head -n 1 "$folder/boxing.txt"
tail -n 16 "$folder/boxing.txt"

show trace $program --method Box -o "$folder/boxing.vcd"
echo "To see it: gtkwave $folder/boxing.vcd waveforms/layouts/bus.gtkw"

show compare $program
