"""A Backgammon driver, which serves if it is given --serve."""

import json
import sys

POSITIONS = ["bar", *range(1, 25), "home"]


def answer(text: str) -> str:
    [(form, [board, *steps])] = json.loads(text).items()
    query = steps.pop() if form == "ends-with-query" else None
    for color, source, target in steps:
        board[color].remove(source)
        board[color].append(target)
    if query:
        return json.dumps(board[query[0]].count(query[1]))
    return json.dumps({color: sorted(board[color], key=POSITIONS.index) for color in board})


if "--serve" in sys.argv:
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"seq": request["seq"], "output": answer(request["input"])}
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()
else:
    print(answer(sys.stdin.read()))
