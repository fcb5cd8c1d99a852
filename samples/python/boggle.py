#!/usr/bin/env python3
"""A Boggle solver: walks the board while the letters so far start some word.

Run it with: referee --game boggle boggle.py
"""

Cell = tuple[int, int]


def read(keyword: str) -> list[str]:
    """The fields of the next line, which starts with the keyword."""
    first, *fields = input().split()
    assert first == keyword, f"expected {keyword}, got {first}"
    return fields


def solve(board: dict[Cell, str], words: set[str], prefixes: set[str]) -> set[str]:
    found: set[str] = set()
    used: set[Cell] = set()

    def visit(cell: Cell, letters: str) -> None:
        letters += board[cell]  # A tile is one letter, or "qu".
        if letters in words:
            found.add(letters)
        if letters not in prefixes:
            return
        used.add(cell)
        row, column = cell
        for r in (row - 1, row, row + 1):
            for c in (column - 1, column, column + 1):
                if (r, c) in board and (r, c) not in used:
                    visit((r, c), letters)
        used.remove(cell)

    for start in board:
        visit(start, "")
    return found


def main() -> None:
    read("GAME")
    dictionary = [input() for _ in range(int(read("DICT")[0]))]
    shortest = int(read("RULES")[1])
    words = {word for word in dictionary if len(word) >= shortest}
    prefixes = {word[:length] for word in words for length in range(1, len(word))}

    for _ in range(int(read("ROUNDS")[0])):
        read("ROUND")
        rows = [input().split() for _ in range(int(read("BOARD")[0]))]
        board = {(r, c): t for r, row in enumerate(rows) for c, t in enumerate(row)}
        for word in sorted(solve(board, words, prefixes)):
            print("GUESS", word, flush=True)
            read("RESULT")
        print("PASS", flush=True)
    read("FINISH")


if __name__ == "__main__":
    main()
