"""Kneser-Ney n-grams: estimating them, scoring with them, and their ARPA files."""
