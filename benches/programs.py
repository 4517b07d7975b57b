"""Cases with arguments and files, beside lit and cram."""

import json
from pathlib import Path

from measure import JOBS, ROUNDS, check_runners, compile_c, race, show

import suites

COUNT = 2000


def write_cases(driver: Path) -> None:
    """The same cases for each runner: two files in a folder of their own, which the driver prints."""
    inputs = [suites.echo_pair(Path("echo").resolve(), number) for number in range(COUNT)]
    Path("inputs").write_text("".join(f"{path}\n" for path in inputs))
    Path("cram").mkdir()
    Path("lit").mkdir()
    Path("lit/lit.cfg").write_text(suites.LIT_CONFIG)
    rows = []
    for number, path in enumerate(inputs):
        text = path.read_text()
        files = {"a": text, "b": text}
        rows.append({"name": number, "args": ["a", "b"], "files": files, "expect": 2 * text})
        write = [f"echo '{text.strip()}' > {name}" for name in files]
        steps = [*write, f"{driver} a b"]
        transcript = [*(f"$ {step}\n" for step in steps), text, text]
        Path(f"cram/{number}.t").write_text("".join(f"  {line}" for line in transcript))
        Path(f"lit/{number}.want").write_text(2 * text)
        steps = ["mkdir -p %t", "cd %t", *write, f"{driver} a b | cmp - %S/{number}.want"]
        Path(f"lit/{number}.test").write_text("".join(f"RUN: {step}\n" for step in steps))
    Path("cases.json").write_text(json.dumps(rows))


def programs() -> None:
    print("2,000 cases with two arguments and two files, small native driver")
    driver = Path("driver").resolve()
    write_cases(driver)
    compile_c("floor.c", "floor-with-files", "-DFILES")
    ours = {
        "floor": f"./floor-with-files {JOBS} {driver} < inputs",
        "floor with no files": f"./floor {JOBS} {driver} < inputs",
        "testfest": f"testfest run cases.json --each '.[]' --compare text --driver {driver} -j {JOBS}",
    }
    peers = {
        "lit": f"lit -q -j {JOBS} lit",
        "cram": f"ls cram/*.t | xargs -P {JOBS} -n {-(-COUNT // JOBS)} cram -q",
    }
    check_runners(ours | peers, driver, COUNT)
    times = race(ours, 2 * ROUNDS + 1)
    show(times, "testfest", "floor", "target: 1.5 or less")
    show(times, "testfest", "floor with no files")
    times = race({"floor": ours["floor"]} | peers, 3)
    for name in peers:
        show(times, name, "floor")
