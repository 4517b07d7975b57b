"""Repeats each way in which a dialogue can end, 16 dialogues at a time. stress.py calls it.

The two sides are Perl, which starts in a few milliseconds and has sockets.
"""

import collections
import json
import tempfile
import time
import uuid
from pathlib import Path
from typing import NamedTuple

from stress_watch import run_and_measure, survivors

JOBS = 16
PORT = 4567
# A dialogue holds 14, and more as it starts. One leak in every 2 dialogues would show.
MOST_DESCRIPTORS = 18 * JOBS + 16

PIPES = "$| = 1; $in = *STDIN; $out = *STDOUT;"
TCP = f"""use Socket; $| = 1; $address = sockaddr_in({PORT}, INADDR_LOOPBACK);
socket S, PF_INET, SOCK_STREAM, 0 or die $!;"""
LISTENS = rf"""{TCP} setsockopt S, SOL_SOCKET, SO_REUSEADDR, 1;
bind S, $address or die $!; listen S, 1; print "started\n"; accept C, S; $in = $out = *C;"""
CONNECTS = f"{TCP} <STDIN>; connect S, $address or die $!; $in = $out = *S;"
TALK = r'sub hear { scalar <$in> } sub tell_other { syswrite $out, "$_[0]\n" }'


class Scenario(NamedTuple):
    """How each side opens the conversation."""

    driver: str
    referee: str
    flags: str = ""


SCENARIOS = {
    "dialogue-pipes": Scenario(PIPES, PIPES),
    "dialogue-connecting": Scenario(CONNECTS, LISTENS, "--loopback"),
    "dialogue-listening": Scenario(LISTENS, CONNECTS, "--loopback"),
}

ASKS = '$SIG{PIPE} = "IGNORE"; tell_other "ping"; $reply = hear;'
JUDGES = rf'{ASKS} exit($reply eq "pong\n" ? 42 : 43)'
RIGHT = 'hear; tell_other "pong";'
WRONG = 'hear; tell_other "pang";'
# No ending may need this limit, so a driver that is not stopped soon makes its row too slow.
PATIENT = "--timeout 600"
LONGEST_ROW = 300


class Row(NamedTuple):
    name: str
    verdict: str
    driver: str
    referee: str = JUDGES
    flags: str = PATIENT
    # Over TCP the wrong answer and the crash reach the referee together, so either verdict is right.
    needs_pipes: bool = False


ROWS = [
    Row("accepted", "pass", RIGHT),
    Row("accepted, with a child left", "pass", f"{RIGHT} fork or sleep 900"),
    Row("accepted, then crashes", "crash", f"{RIGHT} hear; exit 3"),
    Row("crashes as it is accepted", "crash", f"{RIGHT} kill SEGV, $$"),
    Row("accepted, then hangs", "timeout", f"{RIGHT} sleep 900", flags="--timeout 0.5"),
    Row("accepted, then stopped", "pass", f"{RIGHT} sleep 900", flags=f"{PATIENT} --stop-driver"),
    Row("rejected, then hangs", "mismatch", f"{WRONG} sleep 900"),
    Row("rejected, then crashes", "mismatch", f"{WRONG} hear; exit 3"),
    Row("crashes as it is rejected", "mismatch", f"{WRONG} exit 3", needs_pipes=True),
    Row("exits with 0, then rejected", "mismatch", "hear"),
    Row("crashes first", "crash", "hear; kill SEGV, $$"),
    Row("both wait", "timeout", "hear; hear", flags="--timeout 0.5"),
    Row("the referee exits with 0", "bad-fixture", f"{RIGHT} hear; exit 3", f"{ASKS} exit 0"),
    Row("the referee crashes", "bad-fixture", RIGHT, f"{ASKS} kill SEGV, $$"),
    Row(
        "the referee hangs",
        "bad-fixture",
        f"{RIGHT} hear",
        f"{ASKS} sleep 900",
        f"{PATIENT} --referee-timeout 0.5",
    ),
]


def open_sockets() -> set[str]:
    """The inodes of this machine's sockets on the port. Another network ends with its processes."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return {row[9] for row in rows if row[1].endswith(f":{PORT:04X}")} - {"0"}


def repeat(testfest: Path, folder: Path, scenario: Scenario, row: Row, count: int) -> bool:
    """Prints what happened, and says whether all was well."""
    (folder / "driver.pl").write_text(f"{scenario.driver}\n{TALK}\n{row.driver}\n")
    (folder / "referee.pl").write_text(f"{scenario.referee}\n{TALK}\n{row.referee}\n")
    (folder / "report.json").unlink(missing_ok=True)
    command = [str(testfest), "run", "suite", "--driver", "perl driver.pl"]
    command += ["--referee", "perl referee.pl"]
    command += f"-j {JOBS} --json report.json {scenario.flags} {row.flags}".split()
    mark = uuid.uuid4().hex
    sockets_before = open_sockets()
    usage = run_and_measure(command, folder, mark)
    results = json.loads((folder / "report.json").read_text())["results"]

    time.sleep(0.2)
    processes = survivors(mark)
    sockets = open_sockets() - sockets_before
    wrong = [result for result in results if result["verdict"] != row.verdict]
    print(
        f"  {row.name}: {len(results) - len(wrong)} of {count} {row.verdict}"
        f" in {usage.seconds:.0f} s, {len(processes)} processes and {len(sockets)} sockets left,"
        f" at most {usage.descriptors} descriptors open",
        flush=True,
    )
    if wrong:
        print(wrong[0], dict(collections.Counter(each["verdict"] for each in wrong)), sep="\n")
    is_frugal = usage.descriptors <= MOST_DESCRIPTORS and usage.seconds < LONGEST_ROW
    return len(results) == count and not wrong and not processes and not sockets and is_frugal


def stress(testfest: Path, name: str, count: int) -> bool:
    print(f"{name}:")
    scenario = SCENARIOS[name]
    rows = [row for row in ROWS if scenario.driver == PIPES or not row.needs_pipes]
    with tempfile.TemporaryDirectory(prefix="stress-") as scratch:
        folder = Path(scratch)
        (folder / "suite").mkdir()
        for number in range(count):
            (folder / f"suite/input{number}").write_text(str(number))
        passed = [repeat(testfest, folder, scenario, row, count) for row in rows]
    return all(passed)
