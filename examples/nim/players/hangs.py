#!/usr/bin/env python3
"""Never flushes its move, so it and the referee wait for each other."""

from protocol import play

play(lambda heaps: (0, 1), flush=False)
