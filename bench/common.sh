# shellcheck shell=bash
# Sourced by the benchmarks. TREE is a build folder or an installed tree.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tree=$(realpath "${TREE:-$root/build}")
# shellcheck disable=SC2034
sizes=64:90,2048:9,65536:1 # where a benchmark fixes them
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/empty"

usage() {
    sed -n 's/^# \(Usage: \)/\1/p' "$0" >&2
    exit 2
}

# fuzz ARGS...: a run from nothing, with its results in $work/out. A finding is no error here.
fuzz() {
    rm -rf "$work/out"
    "$tree/bin/sortfuzz" run --corpus "$work/empty" --known "$work/empty" --out "$work/out" "$@" \
        >"$work/log" 2>&1 || [ $? -eq 1 ] || { cat "$work/log" >&2 && exit 3; }
}

# values KEY: every number under that key in the last summary, which has one member on each line.
values() {
    sed -n "s/^ *\"$1\": \([0-9.]*\),\{0,1\}\$/\1/p" "$work/out/summary.json"
}

median() {
    sort -g | awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}
