"""The validator on table.json, with no runner."""

import json
import sys
from pathlib import Path

from validator import validate

rows = json.loads(Path("table.json").read_text())
surprises = sum((validate(row["input"]) == row["expect"]) == row["known"] for row in rows)
sys.exit(f"{surprises} failed" if surprises else 0)
