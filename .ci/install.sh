# shellcheck shell=bash
# shellcheck disable=SC2154 # need_scratch sets scratch.
# The steps that test each way to install umlls, in a folder outside the checkout.

# checks_a_model PROGRAM, with nothing of the checkout in reach.
checks_a_model() (
  local status=0
  cd "$(mktemp -d "$scratch/models.XXXXXX")" || return
  printf 'model Pair\nclass A attributes n : Integer end\nconstraints\ncontext A inv low: n < 1 inv high: n > 1\n' >pair.use
  "$1" check >report.txt || status=$?
  if ((status != 1)) || ! grep -q 'A::low and A::high contradict each other' report.txt; then
    missing "$1 ended with $status, and said: $(cat report.txt)"
  fi
  "$1" version
)

step_release() {
  need_zip
  need_scratch
  local here archive
  here=$(go env GOOS)/$(go env GOARCH)
  DIST=$scratch/dist .ci/release "$here" darwin/arm64 windows/amd64 playground
  cd "$scratch" || return
  for archive in dist/*.tar.gz; do tar -xzf "$archive"; done
  checks_a_model "$scratch"/umlls-*-"${here/\//-}"/umlls
  ls umlls-*-playground/{index.html,umlls.wasm.brotli}

  # The others cannot run here. Each .vsix must hold the program that its archive does.
  unzip -q dist/*.zip
  unzip -p dist/*-windows-amd64.vsix extension/bin/umlls.exe | cmp - umlls-*-windows-amd64/umlls.exe
  unzip -p dist/*-darwin-arm64.vsix extension/bin/umlls | cmp - umlls-*-darwin-arm64/umlls
  go version -m umlls-*-windows-amd64/umlls.exe | grep GOOS=windows
  go version -m umlls-*-darwin-arm64/umlls | grep GOOS=darwin
}

# Installs what is committed.
step_install() {
  if ! git rev-parse --quiet --verify HEAD >/dev/null 2>&1; then
    echo "skipped: this is no git checkout"
    return
  fi
  need_scratch
  git -c advice.detachedHead=false clone --quiet --depth 1 "file://$PWD" "$scratch/clone"
  (cd "$scratch/clone" && GOBIN=$scratch/bin go install -buildvcs=true ./cmd/umlls)
  local commit version
  commit=$(git -C "$scratch/clone" rev-parse HEAD)
  rm -rf "$scratch/clone"
  checks_a_model "$scratch/bin/umlls"
  version=$("$scratch/bin/umlls" version)
  [[ $version == *"+${commit:0:7} "* ]] || missing "The version does not name the commit $commit."
}
