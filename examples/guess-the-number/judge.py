"""Guess the number: the solver prints guesses, and hears higher, lower or correct."""

import re
import sys
from pathlib import Path

ACCEPT, REJECT = 42, 43
secret = int(Path(sys.argv[1]).read_text()) % 1000 + 1
for count in range(1, 1001):
    line = sys.stdin.buffer.readline().strip()
    if not re.fullmatch(rb"[0-9]{1,4}", line):
        print(f"guess {count}: expected a number", file=sys.stderr)
        sys.exit(REJECT)
    if int(line) == secret:
        print("correct", flush=True)
        Path(sys.argv[3], "score.txt").write_text(str(count))
        sys.exit(ACCEPT)
    print("higher" if int(line) < secret else "lower", flush=True)
print("1000 wrong guesses", file=sys.stderr)
sys.exit(REJECT)
