#!/usr/bin/env bash
# Installs the named tools into .tools/bin, unless a recent enough one is there or on PATH.
# They come from conda-forge where micromamba is present, else from their makers' checksummed releases.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
export PATH=$tools/bin:$PATH CHECKPOINT_DISABLE=1

# command       conda-forge name  pinned  oldest accepted
catalog='
terraform       terraform         1.15.5  1.14.1
tofu            opentofu          1.11.5  1.11.0
initdb          postgresql        18.6    14.0
golangci-lint   golangci-lint     2.12.2  2.12.2
actionlint      actionlint        1.7.12  1.7.7
shellcheck      shellcheck        0.11.0  0.9.0
goreleaser      goreleaser        2.11.2  2.11.2
'

fail() {
  echo "install-tools: $*" >&2
  exit 1
}

# is_recent COMMAND OLDEST
is_recent() {
  local banner
  banner=$("$1" --version 2>/dev/null) || return 1
  [[ $banner =~ [0-9]+\.[0-9]+(\.[0-9]+)? ]] || return 1
  printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort -t. -k1,1n -k2,2n -k3,3n -c 2>/dev/null
}

# The installers below read $name, $package and $pinned, and fill the directory $dir.

from_conda() {
  micromamba create --quiet --yes --prefix "$dir" --override-channels --channel conda-forge "$package=$pinned" >&2
}

# from_github REPOSITORY ARCHIVE CHECKSUMS
from_github() {
  local release=https://github.com/$1/releases/download/v$pinned sha256=(sha256sum) digest
  command -v sha256sum >/dev/null || sha256=(shasum -a 256)
  curl -fsSL -o "$dir/$2" "$release/$2"
  curl -fsSL -o "$dir/$3" "$release/$3"
  digest=$("${sha256[@]}" <"$dir/$2")
  grep -qxF "${digest%% *}  $2" "$dir/$3" || fail "$2 does not match its published checksum"
  tar -xzf "$dir/$2" -C "$dir"
  mv "$(find "$dir" -type f -name "$name")" "$dir/bin/"
}

from_maker() {
  local os arch servers=(/usr/lib/postgresql/*/bin/initdb)
  os=$(go env GOHOSTOS) arch=$(go env GOHOSTARCH)
  mkdir -p "$dir/bin"
  case $name in
    # HashiCorp's installer checks the release's signature as well as its checksum.
    terraform) go -C "$root/tools" tool hc-install install -version "$pinned" -path "$dir/bin" terraform >&2 ;;
    tofu) from_github opentofu/opentofu "tofu_${pinned}_${os}_$arch.tar.gz" "tofu_${pinned}_SHA256SUMS" ;;
    golangci-lint) from_github golangci/golangci-lint "$name-$pinned-$os-$arch.tar.gz" "$name-$pinned-checksums.txt" ;;
    actionlint) from_github rhysd/actionlint "${name}_${pinned}_${os}_$arch.tar.gz" "${name}_${pinned}_checksums.txt" ;;
    goreleaser) from_github goreleaser/goreleaser "${name}_$(uname -s)_${arch/amd64/x86_64}.tar.gz" checksums.txt ;;
    # PostgreSQL publishes no binaries, and Debian keeps its own off PATH.
    initdb) [[ ! -x ${servers[0]} ]] || ln -s "$(dirname "${servers[0]}")"/* "$dir/bin/" ;;
  esac
}

mkdir -p "$tools/bin"
for name in "$@"; do
  read -r _ package pinned oldest < <(grep "^$name " <<<"$catalog") || fail "unknown tool $name"
  dir=$tools/$package-$pinned
  if [[ $tools/bin/$name -ef $dir/bin/$name ]] || is_recent "$name" "$oldest"; then
    continue
  fi

  echo "Installing $package $pinned into .tools" >&2
  rm -rf "$dir"
  if command -v micromamba >/dev/null; then from_conda; else from_maker; fi
  [[ -x $dir/bin/$name ]] || fail "install $package $oldest or later with your package manager, or install micromamba"
  [[ $name != initdb ]] || ln -sf "$dir"/bin/{postgres,pg_ctl,pg_isready,psql} "$tools/bin/"
  ln -sf "$dir/bin/$name" "$tools/bin/"
done
