"""Corpora, baselines, metrics and tables for paraphrase search. Each table is a module to run."""
