#!/bin/sh
# Four shards at once. With --sshlogin HOSTS --workdir . they run on machines that share this folder.
rm -f shard-*.json
parallel --jobs 4 'testfest run tests --driver ./run --jobs 1 --shard {}/4 --json shard-{}.json' ::: 1 2 3 4 > /dev/null
# A shard with a failing case exits 1, so the merge alone is the gate.
testfest merge shard-*.json --junit junit.xml
