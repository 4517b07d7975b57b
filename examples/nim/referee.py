#!/usr/bin/env python3
"""Plays Nim against a player, who moves first and must take the last stone.

Before each of the player's moves the referee sends the heaps, as a line such as [1, 2, 4]. The
player answers with a line such as {"heap": 2, "take": 1}. End of file means that the game is over.
With --port, the player's stdin gets only {"host": ..., "port": ...}, and the game is played there.
"""

import argparse
import json
import socket
import sys
from pathlib import Path
from typing import BinaryIO

ACCEPT = 42
REJECT = 43
LONGEST_LINE = 1000


class Foul(Exception):
    """Why the player is rejected, in words for its author."""


def ask_for_move(heaps: list[int], reader: BinaryIO, writer: BinaryIO) -> tuple[int, int]:
    # Nothing that a player does may crash the referee, since that would count as the staff's fault.
    try:
        writer.write(json.dumps(heaps).encode() + b"\n")
        writer.flush()
        line = reader.readline(LONGEST_LINE)
    except OSError:
        line = b""
    if not line:
        raise Foul("the player left before the game was over")
    try:
        move = json.loads(line)
        heap, take = move["heap"], move["take"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Foul('a move looks like {"heap": 0, "take": 1}') from None
    if type(heap) is not int or not 0 <= heap < len(heaps):
        raise Foul(f"there is no heap {json.dumps(heap)}")
    if type(take) is not int or not 1 <= take <= heaps[heap]:
        raise Foul(f"cannot take {json.dumps(take)} from a heap of {heaps[heap]}")
    return heap, take


def play(heaps: list[int], reader: BinaryIO, writer: BinaryIO) -> None:
    while True:
        heap, take = ask_for_move(heaps, reader, writer)
        heaps[heap] -= take
        if not any(heaps):
            return
        heaps[heaps.index(max(heaps))] -= 1
        if not any(heaps):
            raise Foul("the referee took the last stone")


def wait_for_player(port: int) -> socket.socket:
    with socket.create_server(("127.0.0.1", port)) as server:
        print(json.dumps({"host": "127.0.0.1", "port": port}), flush=True)
        return server.accept()[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, help="play over TCP, on this port")
    for name in ("input", "expected", "messages"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    heaps = json.loads(arguments.input.read_text())

    if arguments.port is None:
        source, sink = sys.stdin.fileno(), sys.stdout.fileno()
    else:
        source = sink = wait_for_player(arguments.port).detach()
    with (
        open(source, "rb", closefd=False) as reader,
        open(sink, "wb", buffering=0, closefd=False) as writer,
    ):
        try:
            play(heaps, reader, writer)
        except Foul as foul:
            (arguments.messages / "teammessage.txt").write_text(f"{foul}\n")
            (arguments.messages / "judgemessage.txt").write_text(f"the heaps were {heaps}\n")
            return REJECT
    return ACCEPT


if __name__ == "__main__":
    sys.exit(main())
