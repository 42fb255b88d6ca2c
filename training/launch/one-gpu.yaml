compute_environment: LOCAL_MACHINE
distributed_type: "NO"
use_cpu: false
num_machines: 1
num_processes: 1
gpu_ids: "0"  # with all of them in sight, the Trainer would use them all and multiply the batch
mixed_precision: "no"  # the training config chooses it
