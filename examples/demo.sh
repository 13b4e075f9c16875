#!/bin/sh
# demo.sh TENPIN FOLDER: follows one C# program down to the pins. Its traces and page go in FOLDER.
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

show explain examples/lessons/boxing.cs -o "$folder/boxing.html"
echo "To step from each line to the stack, the heap and the pins, open $folder/boxing.html"

show compare $program
