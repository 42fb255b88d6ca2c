"""What makes the keyed scheme's table and its gate."""
