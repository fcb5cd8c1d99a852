#!/usr/bin/env bash
# Runs a cargo command for 64-bit Windows, on a Debian machine that has micromamba. It installs whatever else is missing.
#
#     scripts/cargo-windows.sh build --release    # makes target/cross/x86_64-pc-windows-gnu/release/referee.exe
#     scripts/cargo-windows.sh clippy -- -D warnings
source "$(dirname "$0")/../.ci/common.sh"

install_packages gcc-mingw-w64-x86-64-win32
use_cross_rust
# conda-forge has no standard library for this target, so it is built from source.
exec cargo "$1" --locked -Zbuild-std --target x86_64-pc-windows-gnu --target-dir target/cross "${@:2}"
