"""One command for each table of docs/results.md."""
