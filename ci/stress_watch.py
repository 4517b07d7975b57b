"""Watches what a run of testfest uses, and what it leaves behind."""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

# Every process that the runner starts inherits this variable, by which survivors are found.
MARK = "STRESS_MARK"


class Usage(NamedTuple):
    seconds: float
    descriptors: int
    megabytes: float


def survivors(mark: str) -> list[str]:
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if mark.encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            continue
    return found


def run_and_measure(command: list[str], folder: Path, mark: str) -> Usage:
    started = time.monotonic()
    most_open = 0
    runner = subprocess.Popen(
        command, cwd=folder, env=os.environ | {MARK: mark}, stdout=subprocess.DEVNULL
    )
    while True:
        ended, _, resources = os.wait4(runner.pid, os.WNOHANG)
        if ended:
            return Usage(time.monotonic() - started, most_open, resources.ru_maxrss / 1000)
        try:
            most_open = max(most_open, len(os.listdir(f"/proc/{runner.pid}/fd")))
        except PermissionError:
            pass  # It has just exited, or it is a fest, which only root can look into.
        time.sleep(0.05)
