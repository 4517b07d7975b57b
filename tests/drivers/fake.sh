#!/bin/sh
# A driver that does as it is told: the first line of its input is a JSON string of shell commands.
# `read` takes that line and no more, so the commands decide what becomes of the rest.
IFS= read -r line
line=${line#\"}
eval "$(printf %b "${line%\"}")"
