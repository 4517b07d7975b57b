"""What one process for many cases gains: with a real library, a native driver and the fuzzer."""

import json
import shlex
import shutil
import statistics
import sys
from pathlib import Path

import schemas
from measure import HERE, JOBS, ROUNDS, SHRINK, compile_c, memory, race, results, shell, show

import suites

PYTHON = shlex.quote(sys.executable)


def library() -> None:
    rows = schemas.table(1250 // SHRINK)
    known = [f"table.json#{row['name']}\n" for row in rows if row["known"]]
    print(f"{len(rows):,} cases with Python's jsonschema; {len(known)} are known failures")
    Path("table.json").write_text(json.dumps(rows))
    Path("known").write_text("".join(known))
    commands = {
        "bare loop": f"{PYTHON} validator_loop.py",
        "testfest": "testfest run --files table.json --each '.[] | {name, input, expect}'"
        f' --known-failures known --driver "serve:{PYTHON} validator_server.py" -j {JOBS}',
        "pytest": f"{PYTHON} -m pytest -q --tb=no -p no:cacheprovider validator_test.py",
    }
    # Each must make every call, and notice wrong answers. Listing all the cases as known failures
    # spares testfest a new process for each.
    Path("all").write_text("table.json#*\n")
    for name, command in commands.items():
        Path("tally").write_text("")
        spoiled = command.replace("failures known", "failures all --json report.json")
        shell(f"SPOIL=tally {spoiled} > said 2>&1 || true")
        assert len(Path("tally").read_text()) == len(rows), f"{name} skipped cases"
        if name == "testfest":
            report = json.loads(Path("report.json").read_text())
            verdicts = [row["verdict"] for row in report["results"]]
            assert verdicts == ["pass" if row["known"] else "mismatch" for row in rows]
        else:
            assert f"{len(rows)} failed" in Path("said").read_text(), f"{name} missed failures"
    times = race(commands)
    show(times, "testfest", "bare loop", "target: 1.5 or less")
    show(times, "pytest", "testfest", "target: 4 or more")


def native() -> None:
    count = 100_000 // SHRINK
    print(f"{count:,} cases, small native server; the floor is timed on a tenth, and scaled")
    inputs = [suites.echo_pair(Path(f"echo/{n // 500}"), n) for n in range(count)]
    Path("inputs").write_text("".join(f"{path}\n" for path in inputs[: count // 10]))
    compile_c("echo.c", "driver")
    compile_c("echo-server.c", "server")
    compile_c("echo-server.c", "wrong", "-DWRONG")
    command = f"testfest run echo --driver serve:./server -j {JOBS}"
    assert results(command) == ["pass"] * count
    shell("testfest run echo/0 --driver serve:./wrong", code=1)
    times = race(
        {"floor": f"./floor {JOBS} ./driver < inputs", "testfest": command}, min(ROUNDS, 5)
    )
    times["floor"] = [10 * seconds for seconds in times["floor"]]
    show(times, "testfest", "floor", f"{memory(command)}; target: 0.1 or less, under 150 MB")
    show(times, "floor", "testfest", "target: 10 or more")


def fuzzing() -> None:
    print("Fuzzing a Python driver; times are for 1,000 cases")
    cases = {"a process a case": 100 // SHRINK, "serving": 10_000 // SHRINK}
    drivers = {
        "a process a case": f"{PYTHON} board.py",
        "serving": f"serve:{PYTHON} board.py --serve",
    }
    fuzz = f"testfest fuzz --game backgammon --seed 1 -j {JOBS}"
    times = race(
        {name: f'{fuzz} --cases {cases[name]} --driver "{drivers[name]}"' for name in cases}
    )
    for name, count in cases.items():
        times[name] = [seconds * 1000 / count for seconds in times[name]]
        print(f"  {name:<22}{1000 / statistics.median(times[name]):8.0f} cases a second")
    show(times, "a process a case", "serving", "target: 20 or more")


def serving() -> None:
    shutil.copytree(HERE / "drivers", ".", dirs_exist_ok=True)
    library()
    native()
    fuzzing()
