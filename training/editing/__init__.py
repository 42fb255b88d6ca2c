"""Make the table of vetted swaps, and fit the gate that judges edits."""
