"""Guess the number: the solver prints guesses, and hears higher, lower or correct.

The referee starts this once for each case, with an input file, an answer file and a folder for feedback.
Its stdin and stdout lead to the solver.
"""

import re
import sys
from pathlib import Path

ACCEPT, REJECT = 42, 43


def finish(status: int, file: str, text: str) -> None:
    Path(sys.argv[3], file).write_text(text)
    sys.exit(status)


# The input file holds a large random number. Make the whole case from it, so that a seed repeats the case.
secret = int(Path(sys.argv[1]).read_text()) % 1000 + 1
for count in range(1, 1001):
    line = sys.stdin.buffer.readline().strip()
    if not re.fullmatch(rb"[0-9]{1,4}", line):
        finish(REJECT, "teammessage.txt", f"guess {count}: expected a number")
    if int(line) == secret:
        print("correct", flush=True)
        finish(ACCEPT, "score.txt", str(count))
    print("higher" if int(line) < secret else "lower", flush=True)
finish(REJECT, "teammessage.txt", "1000 wrong guesses")
