"""What deadlines add to a fest of repositories with long histories."""

import json
import statistics
import subprocess
from pathlib import Path

from measure import JOBS, SHRINK, race, results, shell

START = 1_600_000_000  # 2020-09-13T12:26:40Z; a commit follows each hour.
FOLDER = "Deliverables/3/3.1"


def file_change(path: str, text: str, mode: str = "644") -> str:
    return f"M {mode} inline {path}\ndata {len(text)}\n{text}\n"


def make_repository(team: int, commits: int) -> None:
    """Five cases, a driver, a makefile, and 50 other files of which each commit changes one."""
    stream = []
    for number in range(commits):
        stream.append("commit refs/heads/main\n")
        stream.append(f"committer t <t@example.com> {START + 3600 * number} +0000\ndata 0\n")
        stream.append(file_change(f"src/{number % 50}.txt", f"line {number}\n" * 200))
        if number == 0:
            stream.append(file_change(f"{FOLDER}/run", "#!/bin/sh\nexec cat\n", "755"))
            stream.append(file_change(f"{FOLDER}/Makefile", "all:\n"))
            for case in range(5):
                for side in ("input", "output"):
                    stream.append(file_change(f"{FOLDER}/{side}{case}.json", str(case)))
    git = f"git -C class/team{team}"
    shell(f"git init -qb main class/team{team}")
    subprocess.run(f"{git} fast-import --quiet".split(), input="".join(stream).encode(), check=True)
    shell(f"{git} reset -q --hard")


def deadlines() -> None:
    teams = 40 // SHRINK
    print(f"A fest of {teams} repositories of 1,000 commits, with deadlines and without")
    for team in range(teams):
        make_repository(team, 1000)
    plain = f"testfest fest class -j {JOBS}"
    dated = f"{plain} --tests-due 2020-09-20T00:00:00Z --code-due 2020-09-22T00:00:00Z"
    assert results(dated) == ["pass"] * teams * 5
    for row in json.loads(Path("report.json").read_text())["teams"]:
        assert row["hand_in"]["dates"]["code"]["time"] == "2020-09-21T23:26:40+00:00"
    times = race({"plain": plain, "dated": dated})
    added = [late - early for late, early in zip(times["dated"], times["plain"])]
    print(
        f"  deadlines add {statistics.median(added):.2f} s ({min(added):.2f} to {max(added):.2f})"
        f" to {statistics.median(times['plain']):.2f} s  target: under 2 s"
    )
