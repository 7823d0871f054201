"""From an aligned corpus to a scored grammar."""
