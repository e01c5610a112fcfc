#!/usr/bin/env bash
# The nightly run as a Slurm job. Submit it from a checkout that `ci/setup nightly` has built:
#   sbatch ci/workflows/nightly.sbatch HISTORY OUT
# For every night, put that line in scrontab. Each job's reports go to OUT/<job id>.
#SBATCH --job-name=shardcheck-nightly
#SBATCH --nodes=1
#SBATCH --gpus-per-node=8
#SBATCH --time=06:00:00
# Other jobs on the node would disturb the timings, and two nights must not share a build.
#SBATCH --exclusive
#SBATCH --dependency=singleton
set -euo pipefail
if (($# != 2)); then
  echo "usage: sbatch ci/workflows/nightly.sbatch HISTORY OUT" >&2
  exit 2
fi

# Slurm runs a copy of this file, so its own path says nothing of the checkout.
cd "$SLURM_SUBMIT_DIR"
exec ci/nightly "$1" "$2/$SLURM_JOB_ID"
