"""Runs 20,000 executions of misbehaving drivers at -j 16 with 256 open files: `make stress`.

It fails on a wrong verdict, a process left behind or a leaked descriptor. Linux only.
Usage: stress.py TESTFEST [EXECUTIONS]
"""

import collections
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

FAKE = Path(__file__).resolve().parent.parent / "tests/drivers/fake.sh"
JOBS = 16
# The commands, the right verdict, how many in 1,000 do this, and whether the input is 1 MB.
BEHAVIOURS = [
    ("echo 1", "pass", 200, False),
    ("echo 2", "mismatch", 70, False),
    ("sleep 600 & echo 1", "pass", 100, False),
    ("yes '' | head -n 1000000; cat > /dev/null; echo 1", "pass", 10, True),
    ("echo 1", "pass", 10, True),
    ("sleep 600", "timeout", 3, True),
    ("trap '' TERM; sleep 600", "timeout", 3, False),
    ("exec sleep 600 <&- >&- 2>&-", "timeout", 3, False),
    ("yes 1", "output-limit", 50, False),
    ("yes | head -n 500000 >&2; echo 1", "pass", 50, False),
    ("echo 1; kill -SEGV $$", "crash", 80, False),
    ("echo 1 1", "mismatch", 70, False),
    ("echo 1; echo done", "bad-output", 70, False),
    (r"printf '\42\377\42'", "bad-output", 70, False),
    (r"yes [ | head -n 100000 | tr -d '\n'", "bad-output", 50, False),
    ("echo 1; kill -TERM 0", "crash", 80, False),
    ("cp /bin/echo built$$ && ./built$$ 1; rm built$$", "pass", 30, False),
    # Its own 0, 1 and 2, its script and the folder being listed; any more came from the runner.
    ("set -- /proc/$$/fd/*; [ $# -le 5 ] && echo 1", "pass", 51, False),
]


def write_suite(folder: Path, count: int) -> dict[str, str]:
    deck = [behaviour for behaviour in BEHAVIOURS for _ in range(behaviour[2])]
    verdicts = {}
    for number in range(count):
        # 377 shares no factor with the deck's size, so this deals every card and mixes them.
        commands, verdict, _, is_large = deck[number * 377 % len(deck)]
        padding = json.dumps("x" * 2**20) if is_large else ""
        (folder / f"input{number}").write_text(f"{json.dumps(commands)}\n{padding}")
        (folder / f"output{number}").write_text("1")
        verdicts[f"input{number}"] = verdict
    return verdicts


def survivors(mark: str) -> list[str]:
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if mark.encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            continue
    return found


def main() -> None:
    testfest, count = Path(sys.argv[1]).resolve(), int((sys.argv[2:] or ["20000"])[0])
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    mark = uuid.uuid4().hex
    with tempfile.TemporaryDirectory(prefix="stress-") as scratch:
        folder = Path(scratch)
        right = write_suite(folder, count)
        shutil.copy(FAKE, folder / "fake")
        flags = f"run --driver ./fake -j {JOBS} --timeout 3 --max-output 2M --json report.json"
        started, most_open = time.monotonic(), 0
        runner = subprocess.Popen(
            [testfest, *flags.split()],
            cwd=folder,
            env=os.environ | {"STRESS_MARK": mark},
            stdout=subprocess.DEVNULL,
        )
        while not (ended := os.wait4(runner.pid, os.WNOHANG))[0]:
            try:
                most_open = max(most_open, len(os.listdir(f"/proc/{runner.pid}/fd")))
            except PermissionError:
                pass  # It has just exited.
            time.sleep(0.05)
        seconds = time.monotonic() - started
        results = json.loads((folder / "report.json").read_text())["results"]

    time.sleep(0.5)
    wrong = [row for row in results if row["verdict"] != right[row["case"]]]
    left = survivors(mark)
    print(*wrong[:5], dict(collections.Counter(row["verdict"] for row in results)), sep="\n")
    print(
        f"{len(results)} executions in {seconds:.0f} s: {len(wrong)} wrong verdicts,"
        f" {len(left)} processes left, at most {most_open} descriptors open,"
        f" {ended[2].ru_maxrss / 1000:.0f} MB"
    )
    # A worker needs at most 8 at a time, so one leak in every 100 executions would show.
    sys.exit(len(results) != count or bool(wrong or left) or most_open > 8 * JOBS + 16)


if __name__ == "__main__":
    main()
