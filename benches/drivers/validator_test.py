"""The validator on table.json, under pytest."""

import json
from pathlib import Path
from typing import Any

import pytest
from validator import validate

KNOWN = pytest.mark.xfail(strict=True)
ROWS = [
    pytest.param(row, id=row["name"], marks=[KNOWN] if row["known"] else [])
    for row in json.loads(Path("table.json").read_text())
]


@pytest.mark.parametrize("row", ROWS)
def test_case(row: dict[str, Any]) -> None:
    assert validate(row["input"]) == row["expect"]
