# What examples/run, tests/run and the scripts here share: installing what is missing, and building quietly.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${TPUKERAS_BUILD_DIR:-$root/build}

# A need is PACKAGE, PACKAGE:command:NAME or PACKAGE:library:NAME. The last two are also met by a program on
# the PATH, or a library that pkg-config knows, from any source.
library_needs=(
    gcc:command:cc libc6-dev cmake:command:cmake make:command:make pkg-config:command:pkg-config
    libopenblas-dev:library:openblas libhdf5-dev:library:hdf5 zlib1g-dev:library:zlib
    libarchive-dev:library:libarchive libcurl4-openssl-dev:library:libcurl ca-certificates
    libutf8proc-dev:library:libutf8proc nettle-dev:library:nettle libcsv-dev
    libzip-dev:library:libzip libjson-c-dev:library:json-c libprotobuf-c-dev:library:libprotobuf-c
    libjpeg-dev:library:libjpeg libpng-dev:library:libpng
    protobuf-c-compiler:command:protoc-c
)
# shellcheck disable=SC2034 # The scripts that source this file use it.
test_needs=(
    "${library_needs[@]}" libcmocka-dev:library:cmocka libsimde-dev
    libopenmpi-dev:library:mpi-c openmpi-bin:command:mpirun
)

say() {
    printf '%s\n' "$*" >&2
}

# Runs a command, and shows its output only if it fails. Standard input is left for the user's program.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    say "$output"
    say "Failed: $*"
    return 1
}

is_met() {
    local package kind name
    IFS=: read -r package kind name <<<"$1"
    case $kind in
    command) command -v "$name" ;;
    library) pkg-config --exists "$name" ;;
    *) ! command -v dpkg-query || [[ $(dpkg-query -W -f '${Status}' "$package") == *"ok installed"* ]] ;;
    esac >/dev/null 2>&1
}

install_missing() {
    local need missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120)
    for need in "$@"; do
        is_met "$need" || missing+=("${need%%:*}")
    done
    ((${#missing[@]} > 0)) || return 0
    if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
        say "Please install these Debian packages, or their equivalents, and run this again: ${missing[*]}"
        return 1
    fi
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
}

# The versioned package, because gcc-aarch64-linux-gnu conflicts with gcc-multilib.
install_cross_tools() {
    local version
    version=$(gcc -dumpversion)
    install_missing "gcc-$version-aarch64-linux-gnu:command:aarch64-linux-gnu-gcc-$version" \
        libc6-dev-arm64-cross qemu-user:command:qemu-aarch64
}

# Configures $build with the given flags and those in $TPUKERAS_CMAKE_FLAGS.
configure() {
    local flags cache=$build/CMakeCache.txt
    read -ra flags <<<"${TPUKERAS_CMAKE_FLAGS:-}"
    # CMake refuses a cache that was made before the checkout was moved or copied.
    if [[ -f $cache ]] && ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$cache"; then
        rm -rf "$cache" "$build/CMakeFiles"
    fi
    if [[ ! -f $cache ]] && command -v ninja >/dev/null; then
        flags+=(-G Ninja)
    fi
    quietly cmake -S "$root" -B "$build" "$@" "${flags[@]}"
}

build_with() {
    say "Building in $build"
    configure "$@"
    quietly cmake --build "$build" --parallel "$(nproc)"
}

# Exports the variable $1 as the folder $2 beside the checkout, if that exists and the variable is unset.
default_to_folder() {
    local folder
    folder=$(dirname "$root")/$2
    if [[ ! -v $1 && -d $folder ]]; then
        export "$1=$folder"
    fi
}
