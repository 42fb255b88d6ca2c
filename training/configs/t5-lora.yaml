# LoRA on the default paraphraser, sized for a CPU. --lora_rank 0 fine-tunes all of it, at a lower learning rate.
output_dir: runs/t5-lora
model: google/flan-t5-base
lora_rank: 8
# Drawing dropout masks is slow on a CPU.
dropout: 0.0
validation_pairs: 50

learning_rate: 7.0e-4
warmup_steps: 15
max_steps: 300
per_device_train_batch_size: 12

logging_steps: 25
eval_steps: 100
save_steps: 100
