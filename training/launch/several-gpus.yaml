# Set --num_processes to the number of GPUs. With the script's --use_cpu, this also runs several CPU processes.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
use_cpu: false
num_machines: 1
num_processes: 2
gpu_ids: all
mixed_precision: "no"  # the training config chooses it
