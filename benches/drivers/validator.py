"""The library call that testfest, pytest and the bare loop all make."""

import os
from typing import Any

from jsonschema import Draft202012Validator

# A file that notes each call. Every answer is then wrong, which a runner must notice.
SPOIL = os.environ.get("SPOIL")


def validate(case: dict[str, Any]) -> bool:
    is_valid = Draft202012Validator(case["schema"]).is_valid(case["data"])
    if SPOIL:
        with open(SPOIL, "a") as tally:
            tally.write(".")
        return not is_valid
    return is_valid
