#!/bin/sh
# Derives the embedded word lists from Debian's scowl package (2020.12.07-2).
# Seeds and transcripts depend on these lists, so a released list never changes.
set -eu
export LC_ALL=C
scowl=/usr/share/dict/scowl
lists=$(dirname "$0")/../src/games/dictionary/lists

words_up_to_level() {
    for file in "$scowl"/english-words.* "$scowl"/american-words.*; do
        if [ "${file##*.}" -le "$1" ]; then cat "$file"; fi
    done | grep -ax "[a-z]\{1,$2\}" | sort -u
}

words_up_to_level 20 9 >"$lists/common.txt"
words_up_to_level 70 64 >"$lists/large.txt"
cp /usr/share/doc/scowl/copyright "$lists/SCOWL-NOTICE"
