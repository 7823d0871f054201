"""Executing the notebooks with papermill, and sweeps."""
