#!/bin/bash
# A landing envelope on four nodes: sbatch examples/campaign.sbatch
# After a time limit or a failed node, submit it again and it goes on where it stopped.
#SBATCH --job-name=aerodock
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --time=00:30:00
#SBATCH --requeue
#SBATCH --open-mode=append

# Load the MPI that aerodock was built with here, if your site uses modules.
# `srun --mpi=list` shows what can stand in place of pmix.
srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    aerodock run landing-cruise --runs 1e6 \
    --sweep carrier.speed_mps=4,8,12 --sweep wind.speed_mps=0,3,6,9 \
    --out envelope
