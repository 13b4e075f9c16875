#!/bin/sh
# Runs the RTL's lint and tests again with Verilator 5.052: the one that $SECOND_VERILATOR names, or
# else conda-forge's, which micromamba installs under build/.
set -eu

if [ -z "${SECOND_VERILATOR:-}" ]; then
    SECOND_VERILATOR=$PWD/build/verilator-5.052/bin/verilator
    if [ ! -x "$SECOND_VERILATOR" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "This test needs micromamba, or SECOND_VERILATOR set to a Verilator 5.052."
            exit 1
        fi
        micromamba create -y -q -p "$PWD/build/verilator-5.052" -c conda-forge verilator=5.052
    fi
fi
export TENPIN_VERILATOR="$SECOND_VERILATOR"
PATH=$(dirname "$SECOND_VERILATOR"):$PATH # for its verilator_coverage
"$TENPIN_VERILATOR" --version | grep -F 'Verilator 5.052'

rtl/lint.sh
for test in agreement build difference paging_cases project realism regression; do
    "build/tests/rtl/${test}_test"
done
