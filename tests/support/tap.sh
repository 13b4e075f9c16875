# shellcheck shell=sh
# For tests in shell: $work is a folder that is removed at the end.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check NAME COMMAND...: one case. It runs under set -e, and its output is shown if it fails.
check() {
    name=$1
    shift
    (
        set -e
        "$@"
    ) >"$work/case.log" 2>&1
    # shellcheck disable=SC2181 # as a condition, the command would ignore set -e
    if [ $? -eq 0 ]; then
        echo "ok - $name"
    else
        echo "not ok - $name"
        sed 's/^/# /' "$work/case.log"
    fi
}
