#!/bin/sh
# Gradescope runs this once, as it builds the autograder. Remove the toolchains that your students do not use.
set -eu
# Gradescope starts this script through a wrapper, so $0 does not say where the zip was unpacked.
source=/autograder/source
[ -d "$source" ] || source=$(dirname "$0")

# This stops the build if the program was made for another kind of machine.
chmod +x "$source/referee"
"$source/referee" --version

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    g++ python3 default-jdk-headless rustc cargo nodejs golang-go fp-compiler

# These languages are rarer, and not every base image has them. A submission in one that is missing gets no mark.
install() { DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"; }
install dotnet-sdk-8.0 || install mono-mcs libmono-system-numerics4.0-cil || echo "C# is not installed"
for package in kotlin ghc ocaml-nox ruby php-cli perl lua5.4 node-typescript; do
    install "$package" || echo "$package is not installed"
done
