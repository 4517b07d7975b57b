"""What relaying a dialogue costs, beside the same two programs joined directly by pipes."""

import os
from pathlib import Path

from measure import ROUNDS, compile_c, race, results, shell, show

EXCHANGES = 10_000


def dialogue() -> None:
    print(f"A dialogue of {EXCHANGES:,} exchanges between two small native programs")
    compile_c("rally.c", "referee", f"-DEXCHANGES={EXCHANGES}")
    Path("suite").mkdir()
    Path("suite/input1.json").write_text("1")
    os.mkfifo("back")
    commands = {
        "pipes": "./driver < back | ./referee > back; [ $? = 42 ]",
        "testfest": "testfest run suite --driver ./driver --referee ./referee",
    }
    # Both ways must notice a wrong reply.
    compile_c("echo.c", "driver", "-DWRONG")
    for command in commands.values():
        shell(command, code=1)
    compile_c("echo.c", "driver")
    assert results(commands["testfest"]) == ["pass"]
    times = race(commands, 2 * ROUNDS + 1)
    show(times, "pipes", "pipes")
    show(times, "testfest", "pipes", "target: 3 or less")
