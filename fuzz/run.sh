#!/bin/sh
# Fuzzes the given targets, or all of them, one after another. Needs cargo-fuzz.
# Usage: fuzz/run.sh [SECONDS [TARGET...]]
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-300}
[ $# -eq 0 ] || shift

for target in ${*:-$(cargo fuzz list)}; do
    mkdir -p "fuzz/corpus/$target"
    case $target in
    transcripts) cp tests/stored/v1/*.txt tests/stored/transcript-*.txt tests/stored/v*/run/kept/*.txt fuzz/corpus/transcripts ;;
    results) find tests/stored/v* -name '*.json' -exec sh -c 'cp "$1" "fuzz/corpus/results/$(echo "$1" | tr / -)"' sh {} ';' ;;
    grade_folders)
        for folder in tests/stored/v[2-9]/*/grade; do
            seed="$PWD/fuzz/corpus/grade_folders/$(echo "$folder" | tr / -)"
            (cd "$folder" && find . -type f -exec sh -c 'printf "\n--- %s\n" "$1"; cat "$1"' sh {} ';') >"$seed"
        done
        ;;
    histories) cp tests/stored/history-*.json tests/stored/v*/run/history/*.json fuzz/corpus/histories ;;
    *) cp "fuzz/seeds/$target"/* "fuzz/corpus/$target" ;;
    esac
    # The parsers are safe Rust, so a sanitizer would only slow them down. Without one, stable Rust will do.
    cargo fuzz run --dev --sanitizer none --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -timeout=20 -rss_limit_mb=2048 -print_final_stats=1
done
