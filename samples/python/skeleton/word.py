"""A word guesser that gives up every round. Write choose_guess; the rest speaks the protocol.

Print debugging output on stderr: print(..., file=sys.stderr).
"""

from __future__ import annotations

from typing import NamedTuple


class Clue(NamedTuple):
    """A wrong guess, and how it compares with the secret."""

    guess: str
    common: int  # letters that both have
    placed: int  # positions at which both have the same letter


def choose_guess(words: list[str], clues: list[Clue]) -> str | None:
    """The next guess, given the dictionary and this round's clues. None gives up the round."""
    return None  # TODO


def play_round(words: list[str]) -> None:
    clues: list[Clue] = []
    while guess := choose_guess(words, clues):
        print("GUESS", guess, flush=True)  # Without the flush, the referee never sees it.
        common, placed, correct = map(int, input().split()[1:])  # RESULT 2 1 0
        if correct:
            return
        clues.append(Clue(guess, common, placed))
    print("PASS", flush=True)


def main() -> None:
    input()  # GAME word 1
    count = int(input().split()[1])  # DICT 3000
    words = [input() for _ in range(count)]
    input()  # RULES any 4000
    input()  # ROUNDS 20
    while input() != "FINISH":  # ROUND 1
        play_round(words)


if __name__ == "__main__":
    main()
