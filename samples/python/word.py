"""Plays the word game by the textbook: always guess the first word that is still possible."""

from collections import Counter


def feedback(guess: str, letters: Counter[str], secret: str) -> tuple[int, int]:
    """The letters in common and the positions that match. `letters` counts those of `guess`."""
    common = 0
    for letter, count in letters.items():
        if letter in secret:
            common += min(count, secret.count(letter))
    return common, sum(map(str.__eq__, guess, secret))


def play_round(possible: list[str]) -> None:
    while True:
        guess = possible[0]
        print("GUESS", guess, flush=True)  # without the flush, the referee never sees it
        common, placed, correct = map(int, input().split()[1:])  # RESULT x y correct
        if correct:
            return
        letters = Counter(guess)
        possible = [word for word in possible[1:] if feedback(guess, letters, word) == (common, placed)]


def main() -> None:
    words: list[str] = []
    while True:
        keyword, *fields = input().split()
        if keyword == "DICT":
            words = [input() for _ in range(int(fields[0]))]
        elif keyword == "ROUND":
            play_round(words)
        elif keyword == "FINISH":
            return


if __name__ == "__main__":
    main()
