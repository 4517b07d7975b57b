"""Generates the benchmark's suites, the same every time."""

import json
import random
from pathlib import Path

POSITIONS: list[object] = ["bar", *range(1, 25), "home"]
LIT_CONFIG = (
    "import lit.formats\nconfig.name = 'echo'\nconfig.suffixes = ['.test']\n"
    "config.test_format = lit.formats.ShTest()\n"
)


def write_pair(folder: Path, number: int, request: str, reply: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"output{number}.json").write_text(reply)
    (folder / f"input{number}.json").write_text(request)
    return folder / f"input{number}.json"


def echo_request(number: int, items: int = 40) -> object:
    """A request of the protocol whose reply is its request; by default the size of a board."""
    return {"values": random.Random(number).choices(range(100), k=items), "number": number}


def echo_pair(folder: Path, number: int, items: int = 40) -> Path:
    text = json.dumps(echo_request(number, items)) + "\n"
    return write_pair(folder, number, text, text)


def echo_table(path: Path, count: int) -> None:
    rows = []
    for number in range(count):
        request = echo_request(number, items=10)
        rows.append({"title": f"echo {number}", "request": request, "reply": request})
    path.write_text(json.dumps(rows))


def backgammon(root: Path, count: int) -> None:
    """Valid cases of up to eight moves, 500 to a folder."""
    rng = random.Random(1)
    for number in range(count):
        places = {color: rng.choices(range(26), k=15) for color in ("black", "white")}
        steps: list[object] = [board(places)]
        for _ in range(rng.randrange(9)):
            color, checker, to = rng.choice(list(places)), rng.randrange(15), rng.randrange(26)
            steps.append([color, POSITIONS[places[color][checker]], POSITIONS[to]])
            places[color][checker] = to
        reply: object = board(places)
        if number % 2:
            at = rng.randrange(26)
            steps.append(["white", POSITIONS[at]])
            reply = places["white"].count(at)
        request = {"ends-with-query" if number % 2 else "ends-with-board": steps}
        write_pair(root / f"team{number // 500}", number, json.dumps(request), json.dumps(reply))


def board(places: dict[str, list[int]]) -> dict[str, list[object]]:
    return {color: [POSITIONS[at] for at in sorted(ats)] for color, ats in places.items()}


def for_peers(folder: Path, inputs: list[Path], driver: Path) -> None:
    """The same cases in each peer's own form. The peers compare bytes, which is less work."""
    for name in ("lit", "turnt", "shelltest"):
        (folder / name).mkdir(parents=True)
    (folder / "lit/lit.cfg").write_text(LIT_CONFIG)
    (folder / "turnt/turnt.toml").write_text(f'command = "{driver} < {{filename}}"\n')
    for number, path in enumerate(inputs):
        text = path.read_text()
        (folder / f"lit/{number}.test").write_text(f"RUN: {driver} < {path} | cmp - {path}\n")
        (folder / f"turnt/{number}.in").write_text(text)
        (folder / f"turnt/{number}.out").write_text(text)
        # With the input inline, shelltestrunner stalls for 0.3 s a case before it ends stdin.
        (folder / f"shelltest/{number}.test").write_text(f"$ {driver} < {path}\n>\n{text}>= 0\n")
