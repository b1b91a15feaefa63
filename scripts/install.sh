#!/bin/sh
# Installs countersign into DIR (default: ~/.local/bin).
#
#   install.sh RELEASE [DIR]     RELEASE is a folder or URL that holds the archives and SHA256SUMS, or one archive
#   install.sh --git URL [DIR]   clones the source and builds it; needs git and npm
#   install.sh --target          prints the platform whose archive this machine takes
set -eu

fail() {
  echo "install.sh: $1" >&2
  exit 2
}

fetch() {
  case $1 in
    http://* | https://* | file://*) curl -fsSL -o "$2" "$1" ;;
    *) cp "$1" "$2" ;;
  esac || fail "cannot fetch $1"
}

target() {
  case $(uname -m) in
    x86_64 | amd64) cpu=x86_64 ;;
    aarch64 | arm64) cpu=aarch64 ;;
    *) fail "there is no build for $(uname -m)" ;;
  esac
  case $(uname -s) in
    Linux) echo "$cpu-unknown-linux-gnu" ;;
    Darwin) echo "$cpu-apple-darwin" ;;
    MINGW* | MSYS* | CYGWIN*) echo "$cpu-pc-windows-msvc" ;;
    *) fail "there is no build for $(uname -s)" ;;
  esac
}

from_release() {
  case $1 in
    *.tar.gz) release=$(dirname "$1") archive=$(basename "$1") ;;
    *) release=${1%/} archive=countersign-$(target).tar.gz ;;
  esac
  fetch "$release/SHA256SUMS" "$work/SHA256SUMS"
  fetch "$release/$archive" "$work/$archive"
  expected=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name { print $1 }')
  actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$work/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "the SHA-256 sum of $archive is not the one in SHA256SUMS; nothing was installed"
  mkdir "$work/dist"
  tar -xzf "$work/$archive" -C "$work/dist"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
case ${1:-} in
  --target)
    target
    exit
    ;;
  --git)
    git clone -q --depth=1 -- "${2:?--git needs a URL}" "$work" || fail "cannot clone $2"
    (cd "$work" && scripts/deno task build)
    shift
    ;;
  "" | -*) fail "usage: install.sh RELEASE [DIR], or install.sh --git URL [DIR]" ;;
  *) from_release "$1" ;;
esac

dir=${2:-$HOME/.local/bin}
program=countersign
[ -f "$work/dist/$program.exe" ] && program=$program.exe
mkdir -p "$dir"
cp "$work/dist/$program" "$dir/.$program.new"
mv -f "$dir/.$program.new" "$dir/$program"
"$dir/$program" --version
case :$PATH: in
  *:"$dir":*) ;;
  *) echo "Installed in $dir; add it to PATH." ;;
esac
