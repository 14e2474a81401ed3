# What the scripts share: installing packages and building. Sourced, never run.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${WARRANT_BUILD_DIR:-$root/build}

note() { printf '%s\n' "$*" >&2; }

# Runs a command and shows its output only if it fails, so that standard output stays the product's.
quietly() {
  local log status=0
  log=$(mktemp)
  "$@" >"$log" 2>&1 </dev/null || status=$?
  [ "$status" -eq 0 ] || cat "$log" >&2
  rm -f "$log"
  return "$status"
}

# expect STATUS TEXT COMMAND...
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  if [ "$status" -ne "$1" ] || [[ $output != *"$2"* ]]; then
    note "${*:3}: expected status $1 and \"$2\", but got status $status and: $output"
    exit 1
  fi
}

# Here and below, a package may be "NAME | OTHER", for a release that knows it by another name.
is_installed() {
  local names
  IFS='| ' read -ra names <<<"$1"
  [[ $'\n'$(dpkg-query --show --showformat='${db:Status-Status}\n' "${names[@]}" 2>/dev/null) == *$'\n'installed* ]]
}

# install_packages PACKAGE...: installs those that are missing, as root or through sudo.
install_packages() {
  local missing=() package
  if ! command -v apt-get >/dev/null; then
    [ -f "$build/build.ninja" ] || note "This system has no apt. Install its counterparts of these Debian packages: $*"
    return
  fi
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  local wanted
  printf -v wanted '%s, ' "${missing[@]}"
  wanted=${wanted%, }
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || sudo -v; }; then
      note "Packages are missing. As root, run: apt-get satisfy '$wanted'"
      exit 2
    fi
    as_root=(sudo "${as_root[@]}")
  fi
  note "Installing $wanted"
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" apt-get satisfy --yes --no-install-recommends "$wanted"
}

# install_lists NAME...: installs the packages named in scripts/packages/NAME.txt.
install_lists() {
  local packages=() name
  for name in "$@"; do
    mapfile -t -O "${#packages[@]}" packages <"$root/scripts/packages/$name.txt"
  done
  install_packages "${packages[@]}"
}

install_node_modules() {
  command -v npm >/dev/null || install_packages nodejs npm
  if [ "$root/package-lock.json" -nt "$root/node_modules/.package-lock.json" ]; then
    note "Installing the Node.js packages"
    (cd "$root" && quietly npm ci --no-audit --no-fund)
  fi
  # Debian's npm 9 removes this link along with the package for the other processor.
  [ -e "$root/node_modules/.bin/node" ] || (cd "$root/node_modules/.bin" && ln -sf ../node-linux-*/bin/node node)
}

# configure_project SOURCE BUILD TOP [CMAKE_ARGUMENT...]: paths under TOP are made relative, so that every checkout
# shares one compiler cache.
configure_project() {
  local launcher=()
  if command -v ccache >/dev/null; then
    launcher=("-DCMAKE_CXX_COMPILER_LAUNCHER=env;CCACHE_BASEDIR=$3;CCACHE_NOHASHDIR=1;ccache")
  fi
  quietly cmake -S "$1" -B "$2" -G Ninja "${launcher[@]}" "${@:4}"
}

# configure [CMAKE_ARGUMENT...]
configure() { configure_project "$root" "$build" "$root" "$@"; }

# compile [TARGET...]: silent when there is nothing to do.
compile() {
  if [ ! -x "$build/warrant" ]; then
    note "Building; the first time takes several minutes"
  fi
  ninja -C "$build" -j "$(nproc)" "$@" | sed -u -e '/^ninja: Entering/d' -e '/^ninja: no work/d' -e '/Re-checking globbed/d' >&2
}

# run_tests [CTEST_ARGUMENT...]
run_tests() { ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"; }

# A pattern for the tests that an unoptimised build leaves out.
slow_tests() { grep -v '^#' "$root/tests/too_slow_for_sanitizers.txt" | paste --serial --delimiters='|'; }

# From here on, `build` is the folder of the unoptimised build.
configure_quick() {
  build=$build-quick
  # Unoptimised frames are many times the size for which the limits on depth are set.
  ulimit -s 65536
  [ ! -f "$build/build.ninja" ] || return 0
  install_lists build test sanitize
  install_packages ccache
  configure -DCMAKE_BUILD_TYPE=Quick -DWARRANT_TESTS=ON -DWARRANT_WERROR=ON -DCMAKE_CXX_COMPILER=clang++-19
}

# configure_sanitized address|fuzz|thread: from here on, `build` is that sanitizer's own folder.
configure_sanitized() {
  install_lists build test sanitize
  build=$build-$1
  # Unoptimised and instrumented frames are many times the size for which the limits on depth are set.
  ulimit -s 65536
  configure -DWARRANT_SANITIZE="$1" -DWARRANT_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_COMPILER=clang++-19
}
