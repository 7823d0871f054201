"""What Moses (commit 3445289) and KenLM give on small_parallel_enja. A run is compared with these, never made of them.

Hiero had an eflomal alignment, and the phrase-based system one from fast_align. Both had their default settings, and
were tuned once by k-best MIRA, for six rounds.
"""

BLEU = {("hiero", ""): 34.31, ("hiero", "pop_limit=100"): 32.94, ("phrase-based", ""): 26.74}  # by system and variant
UNTUNED_BLEU = {"hiero": 26.81, "phrase-based": 22.59}  # Hiero's at pop limit 100
RULES = {"hiero": 5_267_798, "phrase-based": 593_257}
NGRAMS = 655_799
PERPLEXITY = 21.5136


def with_moses_words(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Moses tells the training set's one half-width 12 from １２, and our normal form would not. It gets a mark."""
    return [(japanese.replace(" 12 ", " 12_ "), english) for japanese, english in pairs]
