"""The validator as a serving driver."""

import json
import sys

from validator import validate

for line in sys.stdin:
    request = json.loads(line)
    output = json.dumps(validate(json.loads(request["input"])))
    sys.stdout.write(json.dumps({"seq": request["seq"], "output": output}) + "\n")
    sys.stdout.flush()
