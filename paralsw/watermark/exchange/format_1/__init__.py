"""Format 1: substitutes come from a table, and a masked model strikes those that do not fit."""
