# Fine-tune all of a BART. On ParaBank 2 this gives the paper's BARTScore model.
output_dir: runs/bart
model: facebook/bart-large-cnn
restrict: none

learning_rate: 2.0e-5
warmup_steps: 500
max_steps: 20000
per_device_train_batch_size: 64
bf16: true
dataloader_num_workers: 4
ddp_timeout: 14400

logging_steps: 100
eval_steps: 2000
save_steps: 2000
