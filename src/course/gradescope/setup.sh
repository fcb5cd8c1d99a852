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
