"""Load checkpoints and run them: packed passes, the logits processor and the attention hook."""
