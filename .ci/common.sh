# shellcheck shell=bash
# What the scripts in this folder share. It changes to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Tools are kept outside the checkout, so that a second clone finds them, and on no other PATH.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mcp-hush

# The status of a check whose tools this machine can't install.
cannot_run=77

step() {
  printf '\n== %s (at %d s)\n' "$*" "$SECONDS"
  "$@"
}

fail() {
  echo "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# from_conda FOLDER ARGUMENT…: installs packages from conda-forge, unless an earlier run did.
from_conda() {
  local folder=$1
  shift
  [[ -e $folder/.complete ]] && return
  has micromamba && rm -rf "$folder" &&
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$@" &&
    touch "$folder/.complete"
}
