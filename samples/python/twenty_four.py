#!/usr/bin/env python3
"""A solver for 24 that builds every expression. It is quick enough for hands of up to five cards.

referee --game 24 twenty_four.py
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]

Cards = tuple[int, ...]


def splits(cards: Cards) -> Iterator[tuple[Cards, Cards]]:
    """Every way to part the cards in two, with the first card on the left."""
    for size in range(1, len(cards)):
        for chosen in combinations(range(1, len(cards)), size):
            left = tuple(card for place, card in enumerate(cards) if place not in chosen)
            yield left, tuple(cards[place] for place in chosen)


def joins(a: Fraction, b: Fraction) -> Iterator[tuple[Fraction, str]]:
    """What two numbers make, each with the pattern of its expression."""
    yield a + b, "({0}+{1})"
    yield a - b, "({0}-{1})"
    yield b - a, "({1}-{0})"
    yield a * b, "({0}*{1})"
    if b:
        yield a / b, "({0}/{1})"
    if a:
        yield b / a, "({1}/{0})"


def expressions(cards: Cards, target: int | None = None) -> Iterator[tuple[Fraction, str]]:
    """Every expression that uses each card once, with its value. Given a target, only those that make it."""
    if len(cards) == 1:
        yield Fraction(cards[0]), str(cards[0])
    for left, right in splits(cards):
        for (a, lefts), (b, rights) in product(by_value(left).items(), by_value(right).items()):
            for value, pattern in joins(a, b):
                if target is None or value == target:
                    yield from ((value, pattern.format(*sides)) for sides in product(lefts, rights))


@lru_cache(maxsize=64)
def by_value(cards: Cards) -> dict[Fraction, list[str]]:
    groups: dict[Fraction, list[str]] = defaultdict(list)
    for value, expression in expressions(cards):
        groups[value].append(expression)
    return groups


def main() -> None:
    input()  # GAME 24 1
    _, target, find, _ = input().split()  # RULES 24 all 1000
    input()  # ROUNDS 20
    while input() != "FINISH":  # ROUND 1
        hand = input().split()[2:]  # HAND 4 5C 10S 9C 4H
        cards = tuple(RANKS.index(card[:-1]) + 1 for card in hand)
        # Many of these are the same solution, but a repeat costs nothing.
        for _, solution in expressions(cards, int(target)):
            print("GUESS", solution, flush=True)
            input()  # RESULT 1 ok
            if find == "one":
                break  # The first solution ends the round.
        else:
            print("PASS", flush=True)


if __name__ == "__main__":
    main()
