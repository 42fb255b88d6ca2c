# A Transformer that trains in a minute on a laptop. It shows that the recipe runs, not what it can learn.
output_dir: runs/tiny
layers: 2
width: 64
heads: 4
vocabulary_size: 2000
vocabulary_pairs: 20000
validation_pairs: 100
validation_items: 50

learning_rate: 3.0e-3
warmup_steps: 20
max_steps: 600
per_device_train_batch_size: 32

logging_steps: 50
eval_steps: 200
save_steps: 200
