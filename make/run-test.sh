#!/bin/sh
# run-test.sh RESULT COMMAND...: runs one test program and writes "PASSED FAILED SKIPPED" to RESULT.
# A program reports its cases as TAP lines ("ok ..." and "not ok ..."); one that prints none is a
# single case. Its output is kept in RESULT.log, and shown if it fails.
set -u

result=$1
shift
mkdir -p "$(dirname "$result")"
start=$(date +%s)
CMOCKA_MESSAGE_OUTPUT=TAP "$@" >"$result.log" 2>&1 </dev/null
status=$?

passed=$(grep -ac '^ok ' "$result.log")
failed=$(grep -a '^not ok ' "$result.log" | grep -avc '# SKIP')
skipped=$(grep -ac '^not ok .*# SKIP' "$result.log")
if [ "$status" -ne 0 ] && [ "$failed" -eq 0 ]; then
    failed=1
elif [ $((passed + failed + skipped)) -eq 0 ]; then
    passed=1
fi

echo "$passed $failed $skipped" >"$result"
[ "$skipped" -eq 0 ] || echo "SKIP  $* ($skipped)"
if [ "$failed" -eq 0 ]; then
    echo "PASS  $* ($passed in $(($(date +%s) - start)) s)"
else
    grep -av '^ok ' "$result.log"
    echo "FAIL  $* ($failed of $((passed + failed)), status $status)"
fi
