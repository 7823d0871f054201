"""The one harness."""
