"""What --warm gains, for drivers that a shell script starts without exec."""

import json
import shlex
import shutil
import sys
from pathlib import Path

from measure import HERE, JOBS, SHRINK, compile_c, race, shell, show

import suites

CASES = 400 // SHRINK
PYTHON = shlex.quote(sys.executable)
JAVA = "class Echo { public static void main(String[] a) throws Exception {"
JAVA += " System.out.write(System.in.readAllBytes()); System.out.flush(); } }"
PERL = "local $/; print encode_json(decode_json(<STDIN>))"
# Each with the least ratio that is wanted, and whether it can be forked.
DRIVERS = {
    "Python": (f"{PYTHON} light.py", "3", True),
    "jsonschema": (f"{PYTHON} heavy.py", "6", True),
    "Racket": ("racket echo.rkt", "12", True),
    "Ruby": ("ruby -rjson -e 'puts JSON.generate(JSON.parse(STDIN.read))'", "none", True),
    "Perl": (f"perl -MJSON::PP -e '{PERL}'", "none", True),
    "C": ("./echo", "0.95", False),
    "Node": ("node -e 'process.stdin.pipe(process.stdout)'", "0.95", False),
    "Java": ("java Echo", "0.95", False),
}


def script(path: Path, command: str) -> None:
    path.write_text(f"#!/bin/sh\n{command}\nexit $?\n")
    path.chmod(0o755)


def rows(path: str) -> list[dict[str, object]]:
    return list(json.loads(Path(path).read_text())["results"])


def warm_and_cold(name: str, command: str, rounds: int, target: str) -> int:
    """Gives how many results came from a fork."""
    commands = {"warm": f"{command} --warm --json warm.json", name: f"{command} --json cold.json"}
    times = race(commands, rounds)
    warm, cold = rows("warm.json"), rows("cold.json")
    assert [row["verdict"] for row in warm] == [row["verdict"] for row in cold]
    each = min(times["warm"]) * JOBS / len(warm) * 1000
    show(times, name, "warm", f"{each:.1f} ms a warm case; target: {target}")
    return sum("warm" in row for row in warm)


def warm() -> None:
    print(f"{CASES} passing cases, cold against warm")
    shutil.copytree(HERE / "drivers/echo", ".", dirs_exist_ok=True)
    compile_c("echo.c", "echo")
    Path("Echo.java").write_text(JAVA)
    shell("raco make echo.rkt && javac Echo.java")
    for number in range(CASES):
        suites.echo_pair(Path("cases"), number)
    for name, (command, target, is_forked) in DRIVERS.items():
        script(Path("run"), command)
        rounds = {"C": 21, "Racket": 1}.get(name, 3)
        forks = warm_and_cold(name, f"testfest run cases --driver ./run -j {JOBS}", rounds, target)
        assert (forks > CASES * 0.8) if is_forked else (forks == 0), f"{name}: {forks} forks"


def warm_class() -> None:
    print(f"A fest of 40 Python and Racket teams by {CASES} cases; a tenth of the results fail")
    print("  Cold, it would take half an hour, so that is timed on two teams and scaled")
    for number in range(CASES):
        suites.echo_pair(Path("cases"), number)
    for team in range(40):
        folder = Path(f"class/team{team}/Deliverables/3/3.1")
        shutil.copytree(HERE / "drivers/echo", folder)
        if team % 2:
            (folder / "Makefile").write_text("all:\n\traco make echo.rkt\n")
        script(folder / "run", "racket echo.rkt wrong" if team % 2 else f"{PYTHON} light.py wrong")
    command = f"testfest fest class --cases cases --oracle cat --require-sandbox -j {JOBS}"
    times = {"cold": [20 * shell(f"{command} --team team0 --team team1")]}
    times["warm"] = [shell(f"{command} --warm --json warm.json")]
    verdicts = [row["verdict"] for row in rows("warm.json")]
    assert (verdicts.count("pass"), verdicts.count("mismatch")) == (36 * CASES, 4 * CASES)
    show(times, "cold", "warm", "target: 4 or more")
