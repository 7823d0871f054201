"""What every layer uses, and no user needs."""
