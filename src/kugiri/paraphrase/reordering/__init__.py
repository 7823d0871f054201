"""Our method: one search, in which a language model writes the input's own parts in a new order."""
