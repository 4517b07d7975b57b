"""Generates a table of JSON Schema cases, whose answers are known by construction."""

import random
from typing import Any, NamedTuple


class Sample(NamedTuple):
    schema: dict[str, Any]
    valid: object
    invalid: object


def leaf(rng: random.Random) -> Sample:
    n = rng.randrange(2, 20)
    return rng.choice(
        [
            Sample({"type": "integer"}, n, n + 0.5),
            Sample({"type": ["string", "null"]}, None, n),
            Sample({"minimum": n, "exclusiveMaximum": 2 * n}, n, 2 * n),
            Sample({"multipleOf": n}, 3 * n, 3 * n + 1),
            Sample({"maxLength": n}, "é" * n, "é" * (n + 1)),
            Sample({"pattern": f"^[a-z]+-{n}$"}, f"item-{n}", f"Item {n}"),
            Sample({"enum": [n, "red", [n]]}, [n], "green"),
            Sample({"const": {"id": n}}, {"id": n}, {"id": -n}),
            Sample({"uniqueItems": True}, list(range(n)), [*range(n), 1]),
            Sample({"dependentRequired": {"a": ["b"]}}, {"a": n, "b": n}, {"a": n}),
        ]
    )


def nested(rng: random.Random, depth: int) -> Sample:
    if depth == 0:
        return leaf(rng)
    schema, good, bad = nested(rng, depth - 1)
    fields = {"properties": {"a": schema}}
    return rng.choice(
        [
            Sample({"items": schema}, [good, good], [good, bad]),
            Sample({"contains": schema}, [bad, good], [bad]),
            Sample({"prefixItems": [True, schema]}, [0, good], [0, bad]),
            Sample(fields | {"required": ["a"]}, {"a": good}, {"a": bad}),
            Sample(fields | {"unevaluatedProperties": False}, {"a": good}, {"a": good, "b": 0}),
            Sample({"patternProperties": {"^x": schema}}, {"x1": good, "y": bad}, {"x1": bad}),
            Sample({"not": schema}, bad, good),
            Sample({"oneOf": [False, schema]}, good, bad),
            Sample({"allOf": [{}, schema]}, good, bad),
            Sample({"if": schema, "else": False}, good, bad),
        ]
    )


def table(count: int) -> list[dict[str, Any]]:
    """One case in 100 is `known` to fail: its expected answer is the wrong one."""
    rng = random.Random(1)
    rows = []
    for number in range(count):
        schema, good, bad = nested(rng, rng.randrange(4))
        if rng.random() < 0.2:
            schema = {"$defs": {"it": schema}, "$ref": "#/$defs/it"}
        is_valid, is_known = rng.random() < 0.5, number % 100 == 50
        rows.append(
            {
                "name": f"case-{number}",
                "input": {"schema": schema, "data": good if is_valid else bad},
                "expect": is_valid != is_known,
                "known": is_known,
            }
        )
    return rows
