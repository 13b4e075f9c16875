#!/bin/sh
# Runs every command that docs/lessons.md shows, on a copy of the lessons.
set -u
. tests/support/tap.sh

PATH=$(dirname "$TENPIN"):$PATH
grep '^    .*tenpin ' docs/lessons.md >"$work/commands" || exit 1
cp examples/lessons/* "$work" && cd "$work" || exit 1

shows_something() {
    expected=0
    case $1 in *'-- overflow') expected=134 ;; esac
    status=0
    sh -c "$1" </dev/null >out 2>err || status=$?
    cat err
    [ $status -eq $expected ]
    [ -s out ]
    if grep -q 'trace is empty' err; then false; fi
}

while read -r command; do
    check "$command" shows_something "$command"
done <commands
