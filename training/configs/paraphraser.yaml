# The shipped paraphraser, as `make paraphraser` trains it.
output_dir: runs/paraphraser
data: runs/paraphraser-pairs.jsonl
both_directions: false  # the file has each pair in the directions that it should teach
max_words: 45
validation_pairs: 200

model: google/flan-t5-base
revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
license: apache-2.0
lora_rank: 16
merge: false
# Every token of a prompt is paid for in every pass.
prompt: "close: "
free_prompt: "free: "
# Drawing dropout masks is slow on a CPU, and one epoch overfits nothing.
dropout: 0.0
quickest_precision: true

learning_rate: 1.5e-3
warmup_steps: 15
num_train_epochs: 1
per_device_train_batch_size: 32
per_device_eval_batch_size: 16

logging_steps: 25
eval_steps: 2000  # so only at the end
save_steps: 50
load_best_model_at_end: false
