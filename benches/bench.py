"""Times testfest against the floor and its peers: `make bench`, or `make bench ONLY=fest`."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from deadlines import deadlines
from dialogue import dialogue
from measure import HERE, JOBS, ROUNDS, check_runners, compile_c, memory, race, results, shell, show
from programs import programs
from serving import serving
from tables import tables
from warm import warm, warm_class

import suites


def spawning() -> None:
    print("2,000 cases, small native driver")
    driver = Path("driver").resolve()
    inputs = [suites.echo_pair(Path("echo").resolve(), number) for number in range(2000)]
    Path("inputs").write_text("".join(f"{path}\n" for path in inputs))
    suites.for_peers(Path("peers"), inputs, driver)
    split = f"xargs -P {JOBS} -n {-(-len(inputs) // JOBS)}"
    same = "jq -e --slurpfile want $f '[.] == $want'".replace("'", "'\\''")
    ours = {
        "floor": f"./floor {JOBS} {driver} < inputs",
        "testfest": f"testfest run echo --driver {driver} -j {JOBS}",
        "shelltestrunner": f"shelltest -j {JOBS} peers/shelltest",
    }
    slow = {
        # turnt's own parallelism cannot be bounded.
        "turnt": f"ls peers/turnt/*.in | {split} turnt",
        "lit": f"lit -q -j {JOBS} peers/lit",
        "jq loop": f"{split} sh -c 'for f; do {driver} < $f | {same} || bad=1; done;"
        " exit ${bad:-0}' _ < inputs",
    }
    check_runners(ours | slow, driver, len(inputs))
    times = race(ours, 2 * ROUNDS + 1)
    show(times, "testfest", "floor", "target: 1.10 or less")
    show(times, "shelltestrunner", "floor")
    show(times, "shelltestrunner", "testfest", "target: 2 or more")
    times = race({"floor": ours["floor"]} | slow, 3)
    for name in slow:
        show(times, name, "floor")


def reading() -> None:
    print("100,000 cases, built-in driver")
    suites.backgammon(Path("large"), 100_000)
    suites.backgammon(Path("small"), 10_000)
    assert results("testfest run large") == ["pass"] * 100_000
    commands = {"cat": "find large -type f | xargs cat > /dev/null"}
    for job in ("run", "verify"):
        commands[job] = f"testfest {job} large -j {JOBS}"
        commands[f"{job} a tenth"] = f"testfest {job} small -j {JOBS}"
    times = race(commands)
    for job in ("run", "verify"):
        show(times, job, "cat", f"{memory(commands[job])}; target: 0.5 or less, under 200 MB")
        show(times, job, f"{job} a tenth", "target: 11 or less")


def sizes() -> None:
    print("20 cases of 4 MB, and of 0.4 MB; then two arrays of 200,000 elements")
    compile_c("echo.c", "driver")
    for number in range(20):
        suites.echo_pair(Path("long"), number, 1_000_000)
        suites.echo_pair(Path("short"), number, 100_000)
    run = f"testfest run --driver ./driver -j {JOBS}"
    times = race({"4 MB": f"{run} long", "0.4 MB": f"{run} short"})
    show(times, "4 MB", "0.4 MB", "target: 11 or less")
    Path("a").write_text(json.dumps(list(range(200_000))))
    Path("b").write_text(json.dumps(list(range(200_000, 400_000))))
    Path("c").write_text(json.dumps(list(range(200_000))[::-1]))
    pairs = {"equal": "a", "wholly different": "b", "reversed": "c"}
    times = race({name: f"testfest diff a {to} || [ $? = 1 ]" for name, to in pairs.items()})
    for name in pairs:
        show(times, name, "equal")
    densest = "[" + "0," * (8 * 2**20 - 2) + "0]"
    suites.write_pair(Path("limit"), 1, densest, densest)
    print(f"  one 16 MiB case of nothing but zeros takes {memory(f'{run} limit')}")


def fest() -> None:
    print("A fest of 40 teams by 500 cases, with the sandbox and --out; 10 teams fail a tenth")
    compile_c("echo.c", "right")
    compile_c("echo.c", "wrong", "-DWRONG")
    folders = [Path(f"class/team{team}/Deliverables/3/3.1") for team in range(40)]
    inputs = [suites.echo_pair(folders[number % 40], number) for number in range(500)]
    for team, folder in enumerate(folders):
        shutil.copy("right" if team % 4 else "wrong", folder / "run")
    Path("inputs").write_text("".join(f"{path}\n" for path in inputs) * 40)
    command = f"testfest fest class --require-sandbox --out out -j {JOBS}"
    verdicts = results(command)
    assert (verdicts.count("pass"), verdicts.count("mismatch")) == (19_500, 500)
    commands = {"floor": f"./floor {JOBS} ./right < inputs", "fest": command}
    commands["without namespaces"] = f"TESTFEST_NO_NAMESPACES=1 {command}"
    times = race(commands)
    times["filling the cache"], times["one team changed"] = [], []
    for _ in range(ROUNDS):
        shutil.rmtree("cache", ignore_errors=True)
        times["filling the cache"].append(shell(f"{command} --cache cache"))
        with (folders[1] / "run").open("ab") as driver:
            driver.write(b"\0")
        times["one team changed"].append(shell(f"{command} --cache cache"))
        assert json.loads(Path("out/report.json").read_text())["reused"] == 19_500
    show(times, "fest", "floor", f"{memory(command)}; target: 1.35 or less, under 300 MB")
    show(times, "without namespaces", "floor", "target: 1.35 or less")
    show(times, "filling the cache", "one team changed", "target: 20 or more")
    show(times, "one team changed", "filling the cache")


def trees() -> None:
    print("A fest of 4 teams, whose hand-ins have 1 or 3,000 files that stay untouched")
    compile_c("echo.c", "right")
    for count in 1, 3000:
        for team in range(4):
            folder = Path(f"class{count}/team{team}/Deliverables/3/3.1")
            for number in range(1, count):
                source = folder / f"part{number // 100}/source{number}"
                source.parent.mkdir(parents=True, exist_ok=True)
                source.write_text("some source\n" * 100)
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy("right", folder / "run")
    # Each hand-in is copied once, which weighs more the fewer cases there are.
    for cases in 500, 2000:
        for number in range(cases):
            suites.echo_pair(Path(f"staff{cases}"), number)
        flags = f"--cases staff{cases} --require-sandbox -j {JOBS}"
        name = f"3,000 by {cases:,} cases"
        commands = {
            "one file": f"testfest fest class1 {flags}",
            name: f"testfest fest class3000 {flags}",
        }
        assert results(commands[name]).count("pass") == 4 * cases
        show(race(commands), name, "one file", "target: 1.5 or less")


def crowd() -> None:
    print("Fests of 200 and 2,000 teams by 50 cases, with --out; a quarter fail a tenth")
    compile_c("echo.c", "right")
    compile_c("echo.c", "wrong", "-DWRONG")
    for number in range(50):
        suites.echo_pair(Path("staff"), number)
    for count in 200, 2000:
        for team in range(count):
            folder = Path(f"class{count}/team{team}/Deliverables/3/3.1")
            folder.mkdir(parents=True)
            shutil.copy("right" if team % 4 else "wrong", folder / "run")
        command = f"testfest fest class{count} --cases staff --out out{count} -j {JOBS}"
        seconds = shell(f"/usr/bin/time -o peak -f %M {command}")
        peak = int(Path("peak").read_text()) / 1000
        page = Path(f"out{count}/index.html").stat().st_size / 1e6
        print(f"  {count:>5,} teams: {seconds:.1f} s, {peak:.0f} MB, a page of {page:.1f} MB")


def main() -> None:
    parts: list[Callable[[], None]] = [
        spawning,
        programs,
        reading,
        sizes,
        fest,
        trees,
        serving,
        tables,
        dialogue,
        deadlines,
        warm,
        warm_class,
        crowd,
    ]
    print(f"{JOBS} jobs; medians, and the range of the ratio")
    for part in parts:
        if not sys.argv[1:] or part.__name__ in sys.argv[1:]:
            with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
                os.chdir(scratch)
                compile_c("floor.c", "floor")
                part()
                os.chdir(HERE)


if __name__ == "__main__":
    main()
