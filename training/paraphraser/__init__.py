"""The parts of `train_paraphraser.py`."""
