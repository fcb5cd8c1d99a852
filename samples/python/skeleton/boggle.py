"""A Boggle solver that finds nothing. Write find_words; the rest speaks the protocol.

Print debugging output on stderr: print(..., file=sys.stderr).
"""


class Solver:
    """Made once, and then asked about every board."""

    def __init__(self, words: list[str], min_length: int) -> None:
        self.words = words
        self.min_length = min_length

    def find_words(self, board: list[list[str]]) -> list[str]:
        """The words on the board. board[row][column] is one letter, or "qu"."""
        return []  # TODO


def main() -> None:
    input()  # GAME boggle 1
    count = int(input().split()[1])  # DICT 111593
    words = [input() for _ in range(count)]
    min_length = int(input().split()[2])  # RULES stanford 4 1000
    input()  # ROUNDS 10
    solver = Solver(words, min_length)
    while input() != "FINISH":  # ROUND 1
        rows = int(input().split()[1])  # BOARD 4 4
        board = [input().split() for _ in range(rows)]
        for word in solver.find_words(board):
            print("GUESS", word, flush=True)  # Without the flush, the referee never sees it.
            input()  # RESULT 1 ok
        print("PASS", flush=True)


if __name__ == "__main__":
    main()
