"""Runs commands, and reports their times and memory.

The commands of one comparison take turns, so that a drift in the machine's speed hits all alike.
A ratio is the median of the rounds' ratios.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
JOBS = int(os.environ.get("JOBS") or os.cpu_count() or 1)
ROUNDS = int(os.environ.get("ROUNDS", "7"))
# SHRINK=10 makes the serving and tables suites a tenth of the size, to try the benchmark itself.
SHRINK = int(os.environ.get("SHRINK", "1"))
Times = dict[str, list[float]]


def shell(command: str, code: int = 0) -> float:
    started = time.perf_counter()
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, check=False)
    if (done.returncode != 0) != (code != 0):
        sys.exit(f"{command}\nexited {done.returncode}:\n{done.stdout[-999:]}{done.stderr[-999:]}")
    return time.perf_counter() - started


def race(commands: dict[str, str], rounds: int = ROUNDS) -> Times:
    os.sync()
    times: Times = {name: [] for name in commands}
    for turn in range(rounds):
        for name in list(commands)[:: -1 if turn % 2 else 1]:
            times[name].append(shell(commands[name]))
    return times


def show(times: Times, name: str, base: str, note: str = "") -> None:
    ratios = [a / b for a, b in zip(times[name], times[base])]
    print(
        f"  {name:<22}{statistics.median(times[name]):8.3f} s {statistics.median(ratios):7.2f}"
        f" x {base} ({min(ratios):.2f} to {max(ratios):.2f})  {note}",
        flush=True,
    )


def megabytes(command: str) -> float:
    shell(f"/usr/bin/time -o peak -f %M {command}")
    return int(Path("peak").read_text()) / 1000


def memory(command: str) -> str:
    return f"{megabytes(command):.0f} MB"


def compile_c(source: str, output: str | Path, *flags: str) -> None:
    subprocess.run(["cc", "-O2", "-pthread", *flags, HERE / source, "-o", output], check=True)


def check_runners(commands: dict[str, str], driver: Path, count: int) -> None:
    """Each must start the driver once a case, and all but a floor must notice wrong replies.

    It leaves a right driver in place.
    """
    tally = Path(f"{driver}.tally")
    compile_c("echo.c", driver, f'-DTALLY="{tally}"', "-DWRONG")
    for name, command in commands.items():
        tally.write_text("")
        shell(command, code=int(not name.startswith("floor")))
        assert len(tally.read_text()) == count, f"{name} skipped cases"
    compile_c("echo.c", driver)


def results(command: str) -> list[str]:
    shell(f"{command} --json report.json")
    return [row["verdict"] for row in json.loads(Path("report.json").read_text())["results"]]
