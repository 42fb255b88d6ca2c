"""Paraphrase by search: rules span a lattice of candidates, criteria score them, and MCPG or PTS explores it."""
