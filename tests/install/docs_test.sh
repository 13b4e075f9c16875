#!/bin/sh
# Runs the commands of docs/tour.md, and checks the links of the manual.
set -u
. tests/support/tap.sh

top=$PWD
PATH=$(dirname "$TENPIN"):$PATH
mkdir "$work/tour" && ln -s "$top/examples" "$work/tour" && cd "$work/tour" || exit 1

# Step N is N.command, and N.shown has a pattern for each line of output that the tour shows.
awk '/^    \$ / { step = sprintf("%02d", ++steps); print substr($0, 7) >(step ".command")
                 printf "" >(step ".shown"); next }
     /^    / && step { gsub(/[][(){}.*+?|^$\\]/, "\\\\&"); gsub(/\\\.\\\.\\\./, ".*"); gsub(/ +/, " *")
                       print "^" $0 "$" >(step ".shown"); next }
     { step = "" }' "$top/docs/tour.md"

step() {
    expected=$(sed -n 's/.*# status //p' "$1.command")
    status=0
    sh "$1.command" >"$1.said" 2>&1 || status=$?
    cat "$1.said"
    [ $status -eq "${expected:-0}" ]
    while read -r pattern; do
        grep -qE -e "$pattern" "$1.said" || { echo "no line matches $pattern" && false; }
    done <"$1.shown"
}

links() {
    cd "$top"
    for page in README.md CHANGELOG.md docs/*.md docs/*/*.md; do
        grep -oE '\]\([^):]+\)' "$page" | tr -d '])(' | while IFS='#' read -r file heading; do
            target=${file:+$(dirname "$page")/$file}
            [ -e "${target:=$page}" ] || { echo "$page: there is no $file" && false; }
            [ -z "$heading" ] ||
                sed -n 's/^#\+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -qx -e "$heading" ||
                { echo "$page: $target has no heading $heading" && false; }
        done
    done
    grep -qF '](docs/README.md)' README.md || { echo "the README lacks the index" && false; }
    for page in docs/*.md docs/*/*.md; do
        [ "$page" = docs/README.md ] || grep -qF "](${page#docs/})" docs/README.md ||
            { echo "the index lacks $page" && false; }
    done
}

for command in *.command; do
    check "$(sed 's/ *#.*//' "$command")" step "${command%.command}"
done
check "every link leads somewhere, and the index lists every page" links
