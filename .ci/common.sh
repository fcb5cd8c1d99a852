# What the scripts in this folder share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export CI=true # No test may be skipped for a missing tool.
tools=${REFEREE_CI_TOOLS:-/var/tmp/referee-ci}
as_root=()
((EUID == 0)) || as_root=(sudo)

step() { printf '\n== %s\n' "$*"; "$@"; }

# Installs those of the named Debian packages that are missing.
install_packages() {
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Builds the tests, and prints the path of their program.
test_program() {
    cargo test --locked --no-run --test main --message-format json |
        sed -n "s|.*\"executable\":\"\([^\"]*/deps/main-[^\"]*\)\".*|\1|p"
}

# Puts first on PATH a Rust that can check for macOS and build for Windows, and installs it if it is missing.
use_cross_rust() {
    local version=1.96.0 prefix=$tools/cross
    if [ ! -d "$prefix/lib/rustlib/src" ]; then
        step micromamba create -q -y -p "$prefix" -c conda-forge \
            "rust=$version" "rust-src=$version" "rust-std-aarch64-apple-darwin=$version"
    fi
    # The second allows -Zbuild-std. It is set for macOS too, or the two would rebuild each other's macros.
    export PATH=$prefix/bin:$PATH RUSTC_BOOTSTRAP=1
}
