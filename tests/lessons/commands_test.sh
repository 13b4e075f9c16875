#!/bin/sh
# Runs every command that docs/lessons.md shows, on a copy of the lessons.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp examples/lessons/* "$folder"
grep '^    .*tenpin ' docs/lessons.md >"$folder/commands"
cd "$folder"
unset DOTNET_ROOT

tenpin() {
    "$TENPIN" "$@"
}

count=0
while read -r command; do
    expected=0
    case $command in *'-- overflow') expected=134 ;; esac
    status=0
    eval "$command" </dev/null >out 2>err || status=$?
    if [ "$status" != "$expected" ] || [ ! -s out ] || grep -q 'trace is empty' err; then
        echo "status $status from: $command"
        cat err
        exit 1
    fi
    count=$((count + 1))
done <commands
[ "$count" -ge 18 ]
