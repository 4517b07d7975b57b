#!/usr/bin/env python3
"""Takes every stone at once, which is legal only if they are all in the first heap."""

from protocol import play

play(lambda heaps: (0, sum(heaps)))
