#!/bin/sh
# Plays a batch as a Slurm job array, one shard a task. Submit the whole array again to finish a broken-off batch.
#
#     sbatch --wait examples/slurm.sh results greedy shortest --games 100000
#     snake-arena report results/*.jsonl
#
#SBATCH --job-name=snake-arena
#SBATCH --array=0-7
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -eu

folder=${1:?give a folder for the results, on a file system that all nodes share}
shift
mkdir -p "$folder"

exec snake-arena run "$@" --jobs "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "$folder/$SLURM_ARRAY_TASK_ID.jsonl" --resume
