"""How fast a table of cases loads, beside jq with the same filter."""

from pathlib import Path

from measure import JOBS, SHRINK, megabytes, race, shell, show

import suites

FILTER = "'.[] | {name: .title, input: .request, expect: .reply}'"


def tables() -> None:
    count = 100_000 // SHRINK
    print(f"Listing a table of {count:,} cases")
    suites.echo_table(Path("large.json"), count)
    suites.echo_table(Path("small.json"), count // 10)
    commands = {
        "jq": f"jq -c {FILTER} large.json",
        "list": f"testfest list --files large.json --each {FILTER} -j {JOBS}",
        "list a tenth": f"testfest list --files small.json --each {FILTER} -j {JOBS}",
    }
    for name in ("jq", "list"):
        shell(f"{commands[name]} > listed")
        assert Path("listed").read_text().count("echo ") == count, f"{name} skipped cases"
    commands = {name: f"{command} > /dev/null" for name, command in commands.items()}
    times = race(commands)
    show(times, "list", "jq", "target: under 2")
    show(times, "list", "list a tenth", "target: 11 or less")
    large, small = megabytes(commands["list"]), megabytes(commands["list a tenth"])
    print(f"  list takes {large:.0f} MB, {large / small:.2f} x list a tenth  target: 11 or less")
