"""The player's side of the dialogue, over pipes or over TCP."""

import json
import socket
import sys
from collections.abc import Callable
from typing import TextIO

# From the heaps to a heap's index and the number of stones to take from it.
Strategy = Callable[[list[int]], tuple[int, int]]


def play(strategy: Strategy, flush: bool = True) -> None:
    reader: TextIO = sys.stdin
    # Not sys.stdout, whose buffering depends on the environment.
    with open(sys.stdout.fileno(), "w", closefd=False) as stdout:
        writer: TextIO = stdout
        while line := reader.readline():
            message = json.loads(line)
            if isinstance(message, dict):
                connection = socket.create_connection((message["host"], message["port"]))
                reader, writer = connection.makefile("r"), connection.makefile("w")
            else:
                heap, take = strategy(message)
                print(json.dumps({"heap": heap, "take": take}), file=writer, flush=flush)
