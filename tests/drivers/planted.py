#!/usr/bin/env python3
"""Drivers with one planted bug each, for testing the fuzzer.

`planted.py BUG` runs one, and `planted.py --list` prints `BUG GAME` for each. Every bug shows on
only a small share of valid inputs; on the rest the driver behaves as reference.py does.
"""

from __future__ import annotations

import sys
from itertools import groupby
from typing import Any

from reference import (
    DOME,
    SIZE,
    Backgammon,
    Grid,
    Position,
    Santorini,
    Square,
    read,
    serve,
)


class ClonesOnTheSpot(Backgammon):
    """Reads both counts before writing either, so a move that goes nowhere adds a checker."""

    def move(self, color: str, source: Position, target: Position) -> None:
        counts = self.counts[color]
        counts[source], counts[target] = counts[source] - 1, counts[target] + 1


class DropsRepeatedMove(Backgammon):
    """Takes the same move twice in a row for a line pasted by mistake."""

    def play(self, moves: list[Any]) -> None:
        super().play([move for move, _ in groupby(moves)])


class IgnoresBarToHome(Backgammon):
    """Has branches for moves from a point and to a point, and none for a move with neither."""

    def move(self, color: str, source: Position, target: Position) -> None:
        if isinstance(source, int) or isinstance(target, int):
            super().move(color, source, target)


class CountsBothColorsOnBar(Backgammon):
    """Treats the bar as the single pile that it is on a real board."""

    def count(self, color: str, position: Position) -> int:
        if position == "bar":
            return sum(counts["bar"] for counts in self.counts.values())
        return super().count(color, position)


class CapsPointAtFive(Backgammon):
    """Counts the five slots of a point as drawn, and misses the checkers stacked on top."""

    def count(self, color: str, position: Position) -> int:
        count = super().count(color, position)
        return min(count, 5) if isinstance(position, int) else count


class RemembersMovedWorker(Santorini):
    """Caches where a move ended and trusts that in the next request, which has its own board."""

    def __init__(self) -> None:
        self.moved: dict[str | None, Square] = {}

    def locate(self, board: Grid, worker: str) -> Square:
        cached = self.moved.get(worker)
        self.moved = {}
        return cached or super().locate(board, worker)

    def move(self, board: Grid, source: Square, target: Square) -> Grid | None:
        self.moved = {read(board, source)[1]: target}
        return super().move(board, source, target)


class TakesDomeForWorker(Santorini):
    """Reads "occupied" as "blocked", which in the full game includes a dome."""

    def occupied(self, board: Grid, square: Square) -> bool:
        return super().occupied(board, square) or read(board, square)[0] == DOME


class NeverBuildsDome(Santorini):
    """Clamps a building at three levels, the tallest that a worker can win on."""

    def build(self, board: Grid, target: Square) -> Grid | None:
        return board if read(board, target)[0] == DOME - 1 else super().build(board, target)


class LosesLastCell(Santorini):
    """Checks the flat index against the last index with `<`, so the south-east corner is gone."""

    def exists(self, square: Square) -> bool:
        return super().exists(square) and square[0] * SIZE + square[1] < SIZE * SIZE - 1


class ConfusesWorkersInARow(Santorini):
    """Finds the row by the worker's name, but the column by its colour alone."""

    def locate(self, board: Grid, worker: str) -> Square:
        row, _ = super().locate(board, worker)
        names = (read(board, (row, column))[1] or "" for column in range(SIZE))
        return row, [name[:-1] for name in names].index(worker[:-1])


BUGS: dict[str, type[Backgammon | Santorini]] = {
    "clones-on-the-spot": ClonesOnTheSpot,
    "drops-repeated-move": DropsRepeatedMove,
    "ignores-bar-to-home": IgnoresBarToHome,
    "counts-both-colors-on-bar": CountsBothColorsOnBar,
    "caps-point-at-five": CapsPointAtFive,
    "remembers-moved-worker": RemembersMovedWorker,
    "takes-dome-for-worker": TakesDomeForWorker,
    "never-builds-dome": NeverBuildsDome,
    "loses-last-cell": LosesLastCell,
    "confuses-workers-in-a-row": ConfusesWorkersInARow,
}


def main() -> None:
    if sys.argv[1:] == ["--list"]:
        for name, driver in BUGS.items():
            print(name, "backgammon" if issubclass(driver, Backgammon) else "santorini")
    elif len(sys.argv) == 2 and sys.argv[1] in BUGS:
        serve(BUGS[sys.argv[1]]())
    else:
        sys.exit("usage: planted.py BUG | --list")


if __name__ == "__main__":
    main()
