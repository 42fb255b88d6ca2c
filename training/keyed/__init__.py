"""Make the swaps with which keyed marks are written, and the frozen table of format 2."""
