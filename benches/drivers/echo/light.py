"""Replies with its request, after the imports that a student's driver has."""

import json
import re
import sys
from typing import Any

request: Any = json.load(sys.stdin)
# With an argument, it gets a tenth of the cases wrong.
if sys.argv[1:] and re.search("0$", str(request["number"])):
    request["number"] = -1
print(json.dumps(request))
