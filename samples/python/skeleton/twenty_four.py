"""A solver for 24 that finds nothing. Write find_solutions; the rest speaks the protocol.

Print debugging output on stderr: print(..., file=sys.stderr).
"""

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


def find_solutions(values: list[int], target: int) -> list[str]:
    """Expressions such as "(10-4)*(9-5)" that use each value once and make the target."""
    return []  # TODO


def play_round(values: list[int], target: int, one_is_enough: bool) -> None:
    for solution in find_solutions(values, target):
        print("GUESS", solution, flush=True)  # Without the flush, the referee never sees it.
        status = input().split()[2]  # RESULT 1 ok
        if one_is_enough and status == "ok":
            return  # That ended the round.
    print("PASS", flush=True)


def main() -> None:
    input()  # GAME 24 1
    _, target, find, _ = input().split()  # RULES 24 all 1000
    input()  # ROUNDS 20
    while input() != "FINISH":  # ROUND 1
        cards = input().split()[2:]  # HAND 4 5C 10S 9C 4H
        values = [RANKS.index(card[:-1]) + 1 for card in cards]
        play_round(values, int(target), find == "one")


if __name__ == "__main__":
    main()
