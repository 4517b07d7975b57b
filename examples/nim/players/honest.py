#!/usr/bin/env python3
"""Wins whenever that can be forced, by leaving heaps whose exclusive or is 0."""

from functools import reduce
from operator import xor

from protocol import play


def best_move(heaps: list[int]) -> tuple[int, int]:
    total = reduce(xor, heaps)
    for index, size in enumerate(heaps):
        if size ^ total < size:
            return index, size - (size ^ total)
    return heaps.index(max(heaps)), 1


play(best_move)
