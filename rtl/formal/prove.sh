#!/bin/sh
# prove.sh RTL_FOLDER PROOF RULE [PARAMETER=VALUE]...: proves the assertions whose labels contain
# RULE, in a module of this folder, for every reachable state. Yosys makes the circuit, and its ABC
# searches it by property-directed reachability. Prints "proved" or "refuted".
set -eu

proofs=$(cd "$(dirname "$0")" && pwd)
rtl=$1 proof=$2 rule=$3
shift 3
settings=
for parameter in "$@"; do
    settings="$settings -chparam ${parameter%%=*} ${parameter#*=}"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$rtl"/*.sv "$proofs/$proof.sv" "$work"
cd "$work"

# The top's MMU and the chips' cells are cut out, so the bus rules hold whatever those give.
yosys -qq -p "
    read_verilog -defer -sv -formal -DSYNTHESIS $(echo ./*.sv); hierarchy -top $proof $settings
    cutpoint *tenpin_top*/u_mmu; hierarchy -top $proof; proc; memory_collect
    flatten; cutpoint t:\$mem_v2 c:*u_chip.cells %i
    select -assert-any t:\$assert c:*$rule* %i; delete t:\$assert c:*$rule* %d
    opt -keepdc -fast; wreduce; memory_map; opt -keepdc -fast; techmap
    setundef -undriven -anyseq; opt_clean; dffunmap; aigmap; opt_clean; write_aiger -zinit -I -B circuit.aig"

answer=$(yosys-abc -c 'read circuit.aig; fold; strash; scorr; pdr')
case $answer in
*'Property proved'*) echo proved ;;
*'was asserted in frame'*) echo refuted ;;
*) echo "$answer" >&2 && exit 1 ;;
esac
