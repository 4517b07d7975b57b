#!/bin/sh
# fake.sh as a serving driver: each input starts with a JSON string of shell commands, which hold no
# double quote or backslash. They answer with `say KEY TEXT`.
say() { printf '{"seq": %s, "%s": "%s"}\n' "$seq" "$1" "$2"; }
while IFS= read -r line; do
    seq=${line#*:}
    seq=${seq%%,*}
    line=${line#*\\\"}
    eval "${line%%\\\"*}"
done
