"""Samples, damage and baselines for the watermark tables."""
