#!/usr/bin/env bash
# The CPU time to mark one broker beyond its compile, and schedules a second.
# Usage: bench/broker.sh [BOTMARK]    (default: target/release/botmark)
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
botmark=${1:-$root/target/release/botmark}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export BOTMARK_CACHE=$scratch/cache
mkdir -p "$scratch/work/code/deals"
printf 'format = 1\nseed = 0\n[[exercise]]\nname = "broker"\n' >"$scratch/assignment.toml"

# Exit code 1 only says that the broker has a fault.
mark() {
    "$botmark" test "$scratch/work" --course "$scratch" --seed "$1" --json \
        >"$scratch/result" 2>"$scratch/errors" || [ $? = 1 ]
}

TIMEFORMAT='%U %S'
printf '%-56s %9s %6s %12s\n' broker schedules 'CPU s' schedules/s
cd "$root"
for broker in harness/templates/maze/solution/{code/deals,documentation}/*.rs harness/tests/cli/brokers/*.rs \
    submissions/*/code/deals/node.rs; do
    cp "$broker" "$scratch/work/code/deals/node.rs"
    # The first seed fills the cache with the compile; each later one searches afresh.
    mark 0
    cpu=$(for seed in 1 2 3; do { time mark "$seed"; } 2>&1; done | awk '{ print $1 + $2 }' | sort -n | sed -n 2p)
    awk -v broker="$broker" -v cpu="$cpu" '/"schedules":/ { tried += $2 }
        END { printf "%-56s %9d %6.2f %12d\n", broker, tried, cpu, tried / cpu }' "$scratch/result"
done
