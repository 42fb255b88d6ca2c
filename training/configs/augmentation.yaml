# The augmentation experiment at the size of a CPU. Every training set gets the same steps, and the last model counts.
model: google/flan-t5-small
revision: 0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
lora_rank: 8
dropout: 0.0
validation_pairs: 1
validation_items: 1
load_best_model_at_end: false

learning_rate: 2.0e-3
warmup_steps: 3
max_steps: 20
per_device_train_batch_size: 8

logging_steps: 10
eval_steps: 20
save_steps: 20
