"""The two decoders, and the forest that both build."""
