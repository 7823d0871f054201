"""Paraphrase by reordering noun chunks (Sugiura, Nishida and Nakayama, 2020).

The paper's method is chunks, network, search, Sent2Vec. Ours, in `reordering`, is tree, layouts, search, confidence.
"""

from kugiri.paraphrase.candidates import Candidate, Paraphrases
from kugiri.paraphrase.paraphraser import Paraphraser
from kugiri.paraphrase.phrases import find_phrases
from kugiri.paraphrase.sentences import Chunked

__all__ = ["Candidate", "Chunked", "Paraphraser", "Paraphrases", "find_phrases"]
