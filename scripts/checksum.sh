#!/usr/bin/env bash
# Writes FILE.sha256 beside each FILE, in the form that `shasum -a 256 --check` reads.
set -euo pipefail

for file in "$@"; do
  name=$(basename "$file")
  (cd "$(dirname "$file")" && shasum -a 256 "$name" >"$name.sha256")
done
