"""Commands that remake the tables and weights in `paralsw/data`."""
