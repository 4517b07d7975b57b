#!/usr/bin/env python3
"""Correct drivers for both games: `reference.py backgammon|santorini`.

They were written from the protocols alone and share nothing with the built-in drivers, so
agreement between the two is evidence. Requests are assumed to be well formed.
"""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

Position = Hashable  # "bar", 1 to 24 or "home"
Square = tuple[int, int]
Grid = list[list[Any]]

POSITIONS: list[Position] = ["bar", *range(1, 25), "home"]
SIZE = 5
DOME = 4


class Backgammon:
    """Keeps a count for each colour and position, so the reply needs no sorting."""

    def __init__(self) -> None:
        self.counts: dict[str, Counter[Position]] = {}

    def answer(self, request: Any) -> object:
        [(form, [board, *steps])] = request.items()
        self.counts = {color: Counter(board[color]) for color in ("black", "white")}
        if form == "ends-with-query":
            self.play(steps[:-1])
            return self.count(*steps[-1])
        self.play(steps)
        return {
            color: [position for position in POSITIONS for _ in range(counts[position])]
            for color, counts in self.counts.items()
        }

    def play(self, moves: list[Any]) -> None:
        for move in moves:
            self.move(*move)

    def move(self, color: str, source: Position, target: Position) -> None:
        self.counts[color][source] -= 1
        self.counts[color][target] += 1

    def count(self, color: str, position: Position) -> int:
        return self.counts[color][position]


class Santorini:
    """Edits the request's own board. An undefined operation answers None."""

    def answer(self, request: Any) -> object:
        board, (operation, worker, direction) = request
        source = self.locate(board, worker)
        target = (
            source[0] + ("S" in direction) - ("N" in direction),
            source[1] + ("E" in direction) - ("W" in direction),
        )
        if operation == "neighboring-cell-exists?":
            return self.exists(target)
        if not self.exists(target):
            return None
        if operation == "get-height":
            return read(board, target)[0]
        if operation == "occupied?":
            return self.occupied(board, target)
        if operation == "build":
            return self.build(board, target)
        return self.move(board, source, target)

    def locate(self, board: Grid, worker: str) -> Square:
        squares = ((row, column) for row in range(SIZE) for column in range(SIZE))
        return next(square for square in squares if read(board, square)[1] == worker)

    def exists(self, square: Square) -> bool:
        return all(0 <= coordinate < SIZE for coordinate in square)

    def occupied(self, board: Grid, square: Square) -> bool:
        return read(board, square)[1] is not None

    def build(self, board: Grid, target: Square) -> Grid | None:
        height, worker = read(board, target)
        if height == DOME:
            return None
        write(board, target, height + 1, worker)
        return board

    def move(self, board: Grid, source: Square, target: Square) -> Grid | None:
        source_height, worker = read(board, source)
        target_height, occupant = read(board, target)
        if occupant is not None:
            return None
        write(board, source, source_height, None)
        write(board, target, target_height, worker)
        return board


def read(board: Grid, square: Square) -> tuple[int, str | None]:
    cell = board[square[0]][square[1]]
    return (cell[0], cell[1]) if isinstance(cell, list) else (cell, None)


def write(board: Grid, square: Square, height: int, worker: str | None) -> None:
    board[square[0]][square[1]] = height if worker is None else [height, worker]


def requests() -> Iterator[Any]:
    """Yield each value on stdin as soon as it is complete, wherever the line breaks fall."""
    decoder = json.JSONDecoder()
    pending = ""
    # Well-formed requests are ASCII, so a chunk never ends inside a character.
    while chunk := os.read(sys.stdin.fileno(), 1 << 16):
        pending += chunk.decode()
        while pending := pending.lstrip():
            try:
                request, end = decoder.raw_decode(pending)
            except json.JSONDecodeError:
                break  # The rest of the value may be in the next chunk.
            pending = pending[end:]
            yield request
    if pending:
        sys.exit("stdin is not a stream of JSON values")


def serve(game: Backgammon | Santorini) -> None:
    for request in requests():
        reply = game.answer(request)
        if reply is not None:
            print(json.dumps(reply), flush=True)


def main() -> None:
    if sys.argv[1:] == ["backgammon"]:
        serve(Backgammon())
    elif sys.argv[1:] == ["santorini"]:
        serve(Santorini())
    else:
        sys.exit("usage: reference.py backgammon|santorini")


if __name__ == "__main__":
    main()
