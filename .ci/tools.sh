# shellcheck shell=bash
# Each need_ function leaves one tool ready to run, and installs it only if it is missing.

tool_cache=${UMLLS_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/umlls-ci}

have() { command -v "$1" >/dev/null; }

missing() {
  echo "$1" >&2
  return 1
}

# from_conda_forge PROGRAM VERSION puts the program last on PATH, so that what comes with it hides nothing.
from_conda_forge() {
  local prefix=$tool_cache/$1-$2
  if [[ ! -e $prefix/.complete ]]; then
    have micromamba || missing "Put $1 $2 on PATH, or micromamba to install it."
    rm -rf "$prefix"
    mkdir -p "$tool_cache"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$1=$2"
    touch "$prefix/.complete"
  fi
  PATH=$PATH:$prefix/bin
}

need_golangci_lint() { have golangci-lint || from_conda_forge golangci-lint 2.12.2; }

need_code_server() { have code-server || from_conda_forge code-server 4.114.0; }

# from_debian PROGRAM PACKAGE...
from_debian() {
  ((EUID == 0)) || missing "Put $1 on PATH."
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}"
}

# CHROMIUM names another browser. The diagrams need a font as wide as Helvetica.
need_chromium() { have "${CHROMIUM:-chromium}" || from_debian chromium chromium fonts-dejavu-core fonts-liberation; }

need_graphviz() { have dot || from_debian dot graphviz; }

need_z3() { have z3 || from_debian z3 z3; }

need_neovim() { have nvim || from_conda_forge nvim 0.12.2; }

need_zip() { { have zip && have unzip; } || from_debian "zip and unzip" zip unzip; }

# need_scratch sets $scratch to a folder that lasts until the step ends.
need_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}
