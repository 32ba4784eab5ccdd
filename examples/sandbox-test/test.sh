#!/bin/sh
# Tests this module against a sandbox of its own. For OpenTofu: ./test.sh tofu
set -eu
cli=${1:-terraform}
cd "$(dirname "$0")"

scratch=$(mktemp -d)
mkfifo "$scratch/variables"
envai-sandbox -quirks all -turns turns.yaml >"$scratch/variables" &
trap 'kill $! 2>/dev/null || true; rm -r "$scratch"' EXIT
trap 'exit 130' INT TERM

# The sandbox prints five variables once it is listening, or none if it fails.
variables=$(head -n 5 "$scratch/variables")
test -n "$variables"
eval "$variables"

"$cli" init
"$cli" test
