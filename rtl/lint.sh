#!/bin/sh
# Reads the RTL, in several shapes, with Verilator, Yosys and Icarus. Any warning is an error.
set -eu
cd "$(dirname "$0")"

icarus() {
    said=$(iverilog -g2012 -Wall -Wno-timescale -Wno-sensitivity-entire-array -t null "$@" 2>&1) &&
        [ -z "$said" ] && return
    echo "$said" >&2
    return 1
}

lint() {
    for_verilator='' for_yosys='' for_icarus=''
    for parameter in "$@"; do
        for_verilator="$for_verilator -G$parameter"
        for_yosys="$for_yosys -chparam ${parameter%=*} ${parameter#*=}"
        for_icarus="$for_icarus -Ptenpin_harness.$parameter"
    done
    echo "RTL   $*"
    # shellcheck disable=SC2086 # each is a list of words
    {
        "${TENPIN_VERILATOR:-verilator}" --lint-only -Wall $for_verilator sv/*.sv bridge/*.sv
        yosys -q -e . -p "read_verilog -defer -sv $(echo sv/*.sv)
                          hierarchy -check -top tenpin_top $for_yosys; proc; check -assert"
        icarus -s tenpin_harness $for_icarus sv/*.sv bridge/*.sv
    }
}

lint Lanes=4 Ranks=2
lint Lanes=2 Ranks=3 Dense=1 TlbSets=1 TlbWays=3 TlbLru=1 AddressCycles=3 ReadCycles=255
lint Lanes=1 Ranks=8 TlbSets=1 TlbWays=1 TlbLru=1
icarus -s tenpin_chip_pins sv/tenpin_chip.sv sim/*.sv
