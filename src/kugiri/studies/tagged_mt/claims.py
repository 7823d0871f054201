"""The paper's claims, and the statistics that judge them."""

import numpy as np

from kugiri.data.published import PAPER
from kugiri.evaluation import Claim

JUDGED_SPANS = (10, 14)
MARGIN = 0.2  # of the pairs read: a smaller lead for one system counts as the same quality

CLAIMS = {
    "T1": Claim(
        "Tags lower the BLEU of hierarchical translation.",
        "The baseline's test BLEU less the tagged system's, with a part for each corpus. The paper's span is 10.",
    ),
    "T2": Claim(
        "Read side by side, the two systems' outputs are of the same quality.",
        "A reader compares differing translations blind. A system's lead is its wins less its losses, as a share of "
        f"those pairs. The effect is how far the lead stays under a margin of {MARGIN:.0%}.",
    ),
    "T3": Claim(
        "The tagged grammar holds rules with unmatched tags.",
        "Their share of the learned rules used in the test translations, against zero, with a part for each corpus.",
    ),
    "T4": Claim(
        "Tags use up the span limit, so a longer span shrinks the loss.",
        "The loss at span 10 less the loss at span 14, on complex sentences, where the loss is clearest.",
        "span",
    ),
    "T5": Claim(
        "NP and VP tags together beat NP tags alone.",
        "The test BLEU with both less that with NP tags alone, on simple sentences.",
        "tag_sets",
    ),
    "T6": Claim(
        "In phrase-based translation, tags help.",
        "The tagged system's test BLEU less the baseline's, on simple sentences. The paper states no limit on jumps, "
        "so there is a part for Moses' default of 6 tokens, and one for 20.",
        "phrase_based",
    ),
}

# The paper's corpus that each of ours stands in for.
STANDS_FOR = {"tatoeba-simple": "simple", "tatoeba-complex": "complex", "kyoto-long": "patent"}


def paper_effect(claim: str, dataset: str) -> float | None:
    """None where the paper gives no number, or measured it on nothing like this corpus."""
    paper, corpus = PAPER["tagged_mt"], STANDS_FOR.get(dataset)
    if claim == "T1" and corpus:
        return round(paper["hierarchical"][corpus]["baseline"] - paper["hierarchical"][corpus]["tagged"], 2)
    losses = np.subtract(paper["max_span"]["baseline"], paper["max_span"]["tagged"])
    effects: dict[tuple[str, str | None], float] = {
        ("T4", "complex"): losses[0] - losses[-1],  # which the paper measured on patents
        ("T5", "simple"): paper["tag_sets"]["np_and_vp"] - paper["tag_sets"]["np_only"],
        ("T6", "simple"): paper["phrase_based"]["tagged"] - paper["phrase_based"]["baseline"],
    }
    return round(float(effects[claim, corpus]), 2) if (claim, corpus) in effects else None
