"""The model-written rewordings that the shipped paraphraser learns from. README.md is their dataset card."""
