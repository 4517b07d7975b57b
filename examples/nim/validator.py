#!/usr/bin/env python3
"""Accepts heaps from which the first player can force a win."""

import json
import sys
from functools import reduce
from operator import xor

heaps = json.load(sys.stdin)
if not isinstance(heaps, list) or not all(type(heap) is int and heap >= 0 for heap in heaps):
    sys.exit("an input is a list of heap sizes")
if reduce(xor, heaps, 0) == 0:
    sys.exit("the first player cannot force a win")
