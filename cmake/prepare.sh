# Sourced by the scripts that install and build. They set `root` to the top of the checkout.
# All that it prints goes to standard error, which leaves standard output to the results.

build_packages=(
  g++ cmake ninja-build gnuplot-nox fonts-dejavu-core
  libcli11-dev libcsv-dev libexif-dev libfmt-dev libhwy-dev libjpeg62-turbo-dev libkissfft-dev
  libopenblas-serial-dev libpng-dev libtbb-dev libtomlplusplus-dev nlohmann-json3-dev zlib1g-dev
)
test_packages=(libgmock-dev libgtest-dev librandom123-dev librapidcheck-dev)

is_debian() {
  grep -qsE '^ID=debian$' /etc/os-release
}

require_packages() {
  needed_packages=("$@")
  is_debian || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}

# build PRESET [ARGUMENTS FOR THE BUILD]. More options for CMake may be in `cmake_options`.
build() (
  cd "$root"
  mkdir -p build
  # Several ranks or terminals may start at once.
  exec 9>build/lock && flock 9
  if ! cmake --preset "$1" ${cmake_options:-} >build/configure.log 2>&1; then
    tail -n 25 build/configure.log
    echo "Install these, or your system's counterparts of these Debian 12 packages:"
    printf '  %s\n' "${needed_packages[@]}"
    exit 1
  fi
  cmake --build --preset "$@" --parallel "$(nproc)" |
    sed --unbuffered '/Re-checking globbed directories/d; /no work to do/d'
) >&2

# require_python FOLDER PACKAGE...: a virtual environment that has these packages.
require_python() {
  require_packages python3-dev python3-venv
  [[ -x $1/bin/pip ]] || python3 -m venv "$1"
  "$1/bin/pip" install --quiet "${@:2}" >&2
}
