"""Propose, score and rank substitutes for a word in context."""
