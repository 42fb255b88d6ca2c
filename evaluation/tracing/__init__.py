"""Measurements of plans and tracing. `evaluation/tables/tracing.py` prints them."""
