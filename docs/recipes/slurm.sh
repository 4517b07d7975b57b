#!/bin/sh
# A fest as a job array of eight, then a merge once all have ended, however they ended.
rm -f shard-*.json
# shellcheck disable=SC2016 # The variable is set inside each job.
array=$(sbatch --parsable --array=1-8 --cpus-per-task=4 \
    --wrap 'testfest fest class --jobs 4 --shard "$SLURM_ARRAY_TASK_ID/8" --json "shard-$SLURM_ARRAY_TASK_ID.json"')
sbatch --dependency="afterany:${array%%;*}" --wrap 'testfest merge shard-*.json --out fest-report'
