"""Speed and memory of each path beside its baseline, in one run."""
