#!/usr/bin/env bash
# Builds the programs and wheels for x86-64 Linux and Windows into dist/, on a Debian machine that has Rust and micromamba.
# It installs whatever else is missing. .ci/install tries the result.
source "$(dirname "$0")/../.ci/common.sh"

install_packages python3-venv unzip gcc-mingw-w64-x86-64-win32
packaging=$tools/packaging
if [ ! -x "$packaging/bin/wheel" ]; then
    step python3 -m venv "$packaging"
    step "$packaging/bin/pip" install -q maturin==1.16.0 wheel==0.48.0
fi
maturin=("$packaging/bin/maturin" build --profile dist --out dist)
rm -rf dist

step env RUSTFLAGS="-C target-feature=+crt-static" \
    "${maturin[@]}" --target x86_64-unknown-linux-gnu --target-dir target/static --compatibility manylinux2014
# The program needs no C library, so the wheel also suits Alpine, and a pip that knows only the oldest tag.
step "$packaging/bin/wheel" tags --remove --platform-tag +manylinux1_x86_64.musllinux_1_1_x86_64 dist/*linux*.whl

# As in cargo-windows.sh.
use_cross_rust
step env RUSTC_BOOTSTRAP=1 "${maturin[@]}" --target x86_64-pc-windows-gnu --target-dir target/cross -Z build-std

unzip -p dist/*linux*.whl '*/scripts/referee' >dist/referee-linux-x86_64
unzip -p dist/*win_amd64.whl '*/scripts/referee.exe' >dist/referee-windows-x86_64.exe
chmod +x dist/referee-*-x86_64 dist/*.exe
step ls -l dist
