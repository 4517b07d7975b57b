"""Replies with its request, after importing a large library."""

import json
import sys

import jsonschema

request = json.load(sys.stdin)
jsonschema.Draft202012Validator({"type": "object"}).validate(request)
print(json.dumps(request))
