#!/bin/sh
# Plays a batch in shards with GNU parallel, and reports on them together. Run it again to finish a broken-off batch.
#
#     examples/parallel.sh SHARDS FOLDER [ARGUMENT OF RUN]...
#     examples/parallel.sh 8 results greedy shortest --games 100000
set -eu

shards=${1:?give the number of shards} folder=${2:?give a folder for the results}
shift 2
mkdir -p "$folder"

# A shard fails if a solver faults in it, and the report is still worth reading.
status=0
seq 0 $((shards - 1)) | parallel --quote \
    snake-arena run "$@" --jobs 1 --shard "{}/$shards" --out "$folder/{}.jsonl" --resume >/dev/null || status=1

snake-arena report "$folder"/*.jsonl
exit "$status"
