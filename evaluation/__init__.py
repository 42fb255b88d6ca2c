"""Benchmarks, metrics and the scripts that measure paralsw with them."""
