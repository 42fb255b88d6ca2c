# The paper's Transformer, from scratch. The paper gives the sizes, the dropout, Adam and its rate; the rest is ours.
output_dir: runs/paper
layers: 8
width: 1024
heads: 16
dropout: 0.1
vocabulary_size: 32000
branches: 50

learning_rate: 3.0e-4
adam_beta1: 0.9
adam_beta2: 0.999
adam_epsilon: 1.0e-8
lr_scheduler_type: inverse_sqrt
warmup_steps: 4000
num_train_epochs: 1
per_device_train_batch_size: 256
per_device_eval_batch_size: 64
bf16: true
dataloader_num_workers: 4
# The other processes wait while the first reads the corpus.
ddp_timeout: 14400

logging_steps: 100
eval_steps: 5000
save_steps: 5000
