"""The paper's method: a language model that joins a given list of noun phrases."""
