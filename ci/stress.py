"""Stresses `run` and `fest` with misbehaving drivers: `make stress`.

Each scenario has 20,000 executions at -j 16 with 336 open files, or a tenth as many if its drivers
serve. It fails on a wrong or missing verdict, a process left behind or a leaked descriptor.
A scenario of dialogues has a hundredth as many for each ending. Linux only.
Usage: stress.py TESTFEST [EXECUTIONS [SCENARIO...]]
"""

import collections
import json
import resource
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import stress_dialogues
from stress_watch import MARK, run_and_measure, survivors

FAKE = Path(__file__).resolve().parent.parent / "tests/drivers/fake.sh"
FAKE_SERVER = FAKE.with_name("fake-server.sh")
JOBS = 16
# The lowest limit under which testfest runs that many jobs.
OPEN_FILES = 20 * JOBS + 16
# A worker needs at most 8 at a time, so one leak in every 100 executions would show.
MOST_DESCRIPTORS = 8 * JOBS + 16
# Fewer than the jobs, so that a fest runs each team in several copies at once.
TEAMS = ["alpha", "bravo", "charlie", "delta"]
# The commands, the right verdict, how many in 1,000 do this, and whether the input is 1 MB.
Behaviour = tuple[str, str, int, bool]
BEHAVIOURS: list[Behaviour] = [
    ("echo 1", "pass", 120, False),
    ("echo 2", "mismatch", 70, False),
    ("sleep 600 & echo 1", "pass", 100, False),
    # Children that leave the group: by a new session, a new group, and several generations.
    ("setsid sleep 600 > /dev/null 2>&1 & sleep 0.02; echo 1", "pass", 20, False),
    ("timeout 600 sleep 600 & echo 1", "pass", 20, False),
    ("(setsid sh -c 'setsid sleep 600; :' &); echo 1", "pass", 19, False),
    ("(setsid sleep 600 &); sleep 600", "timeout", 1, False),
    # A double-forked helper must live on while other executions end around it.
    ("(setsid sh -c 'sleep 0.05; echo 1; exec sleep 600' &) | head -n 1", "pass", 20, False),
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
# Hangs and stray lines are rare, since their second tries run one at a time.
SERVING_BEHAVIOURS: list[Behaviour] = [
    ("say output 1", "pass", 499, False),
    ("say output 1", "pass", 1, True),
    ("say output 2", "mismatch", 50, False),
    ("say rejected no", "crash", 20, False),
    ("say error boom", "crash", 20, False),
    ("exit 0", "crash", 30, False),
    ("kill -SEGV $$", "crash", 30, False),
    ("kill -TERM 0", "crash", 20, False),
    ("printf {; exit 1", "crash", 20, False),
    ("say output 1; exit 3", "pass", 40, False),
    ("trap '' TERM; sleep 600", "timeout", 1, False),
    ("sleep 2.5; say output 1", "timeout", 1, False),
    ("cat /dev/zero", "output-limit", 10, False),
    ("yes | head -n 500000 >&2; say output 1", "pass", 20, False),
    ("say output 1; say output 1", "bad-output", 4, False),
    ("say output 1; sleep 0.02; say output 1", "bad-output", 2, False),
    ("echo debug; say output 1", "bad-output", 2, False),
    ("seq=$((seq + 1)); say output 1", "bad-output", 2, False),
    ("yes", "bad-output", 2, False),
    # Nothing ties a child's line to its case, so either verdict is right. No other case may suffer.
    ("(sleep 0.02; echo late) & say output 1", "pass or bad-output", 2, False),
    # State that spoils a later answer, or kills the process during a later case.
    ("state=2; say output 1", "pass", 40, False),
    ("say output ${state:-1}", "pass", 60, False),
    ("trouble=exit; say output 1", "pass", 20, False),
    ("$trouble; say output 1", "pass", 44, False),
    ("sleep 600 & say output 1", "pass", 30, False),
    ("setsid sleep 600 & say output 1", "pass", 15, False),
    ("(setsid sleep 600 &); exit 1", "crash", 15, False),
]


class Plan(NamedTuple):
    """How to start testfest, the drivers that its report must name, and what they do."""

    arguments: list[str]
    drivers: list[str]
    behaviours: list[Behaviour] = BEHAVIOURS
    timeout: int = 3
    share_of_executions: float = 1


def set_up_run(folder: Path) -> Plan:
    shutil.copy(FAKE, folder / "fake")
    return Plan(["run", "suite", "--driver", "./fake"], ["./fake"])


def write_class(folder: Path, teams: list[str], driver: Path) -> list[str]:
    """Gives the arguments of its fest."""
    for team in teams:
        hand_in = folder / "class" / team / "Deliverables/1/1.1"
        hand_in.mkdir(parents=True)
        shutil.copyfile(driver, hand_in / "run")
        (hand_in / "run").chmod(0o755)
    # With no oracle, a wrong reply that all teams share would put its case in dispute.
    return ["fest", "class", "--cases", "suite", "--oracle", "echo 1", "--pass-env", MARK]


def set_up_fest(folder: Path) -> Plan:
    return Plan(write_class(folder, TEAMS, FAKE), TEAMS)


def serving_plan(arguments: list[str], drivers: list[str]) -> Plan:
    return Plan(arguments, drivers, SERVING_BEHAVIOURS, timeout=2, share_of_executions=0.1)


def set_up_serving_run(folder: Path) -> Plan:
    shutil.copy(FAKE_SERVER, folder / "server")
    return serving_plan(["run", "suite", "--driver", "serve:sh server"], ["serve:sh server"])


def set_up_serving_fest(folder: Path) -> Plan:
    teams = TEAMS[:2]
    return serving_plan([*write_class(folder, teams, FAKE_SERVER), "--run", "serve:"], teams)


# Each puts its drivers in a folder, where the cases will be in `suite`.
SCENARIOS: dict[str, Callable[[Path], Plan]] = {
    "run": set_up_run,
    "fest": set_up_fest,
    "serving-run": set_up_serving_run,
    "serving-fest": set_up_serving_fest,
}


def write_suite(folder: Path, behaviours: list[Behaviour], count: int) -> dict[str, list[str]]:
    """Gives the right verdicts for each case's id."""
    deck = [behaviour for behaviour in behaviours for _ in range(behaviour[2])]
    verdicts = {}
    (folder / "suite").mkdir()
    for number in range(count):
        # 377 shares no factor with the deck's size, so this deals every card and mixes them.
        commands, verdict, _, is_large = deck[number * 377 % len(deck)]
        padding = json.dumps("x" * 2**20) if is_large else ""
        # The number keeps the inputs distinct, since a fest leaves duplicates out.
        request = f"{json.dumps(commands)}\n{number}\n{padding}"
        (folder / f"suite/input{number}").write_text(request)
        (folder / f"suite/output{number}").write_text("1")
        verdicts[f"suite/input{number}"] = verdict.split(" or ")
    return verdicts


def stress(testfest: Path, scenario: str, executions: int) -> bool:
    """Prints what happened, and says whether all was well."""
    mark = uuid.uuid4().hex
    with tempfile.TemporaryDirectory(prefix="stress-") as scratch:
        folder = Path(scratch)
        plan = SCENARIOS[scenario](folder)
        count = int(executions * plan.share_of_executions) // len(plan.drivers)
        right = write_suite(folder, plan.behaviours, count)
        flags = f"-j {JOBS} --timeout {plan.timeout} --max-output 2M --json report.json".split()
        usage = run_and_measure([str(testfest), *plan.arguments, *flags], folder, mark)
        results = json.loads((folder / "report.json").read_text())["results"]

    time.sleep(0.5)
    left = survivors(mark)
    wrong = [row for row in results if row["verdict"] not in right[row["case"]]]
    planned = [(driver, case) for driver in plan.drivers for case in right]
    is_whole = sorted((row["driver"], row["case"]) for row in results) == sorted(planned)
    print(*wrong[:5], dict(collections.Counter(row["verdict"] for row in results)), sep="\n")
    print(
        f"{scenario}: {len(results)} of {len(planned)} executions in {usage.seconds:.0f} s:"
        f" {len(wrong)} wrong verdicts, {len(left)} processes left,"
        f" at most {usage.descriptors} descriptors open, {usage.megabytes:.0f} MB"
    )
    return is_whole and not wrong and not left and usage.descriptors <= MOST_DESCRIPTORS


def main() -> None:
    testfest = Path(sys.argv[1]).resolve()
    executions = int(sys.argv[2]) if len(sys.argv) > 2 else 20_000
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    passed = []
    for scenario in sys.argv[3:] or [*SCENARIOS, *stress_dialogues.SCENARIOS]:
        if scenario in stress_dialogues.SCENARIOS:
            passed.append(stress_dialogues.stress(testfest, scenario, max(1, executions // 100)))
        else:
            passed.append(stress(testfest, scenario, executions))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
