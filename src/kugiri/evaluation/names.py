"""What a reader sees in place of the records' keys. A key with no row here, such as a reader's own, shows as it is.

A name is a phrase in lower case that fits both a table's cell and a sentence.
"""

import re
from typing import NamedTuple

from kugiri.evaluation.metrics import METRICS

_EMBEDDINGS = {
    "system": {
        "untrained": "random vectors",
        "untrained-senses": "untrained senses",
        "untrained-relearned": "untrained, re-learned",
        "skip-gram": "skip-gram",
        "one-sense": "NP-MSSG with one sense",
        "random-senses": "a sense drawn by lot",
        "commonest-sense": "the commonest sense",
        "equal-weights": "all senses alike",
        "np-mssg": "NP-MSSG",
        "relearned-1": "re-learned once",
        **{f"relearned-{times}": f"re-learned {times} times" for times in range(2, 8)},
        "relearned-matched": "re-learned 7 times, on new text too",
        "two-means": "two-means clustering",
        "improved": "kugiri's sense model",
        "improved-one-sense": "kugiri's model with one sense",
        "plain-vectors": "kugiri's plain word vectors",
        "wordllama": "WordLlama",
        "tf-idf": "TF-IDF",
        "tf-idf-corpus": "TF-IDF from the corpus",
        "distilbert": "DistilBERT",
        "minilm": "MiniLM",
    },
    "experiment": {
        "main": "the main run",
        "calibration": "the search for the paper's baseline",
        "learned": "the well-trained run",
        "large": "the run on the larger corpus",
        "wsi": "the test of true senses",
        "held_out": "the untouched test set",
        "map": "the map of senses",
        "reading": "the reading of senses",
    },
}
# By study, and then by the records' column. Those under "" hold in every study.
NAMES: dict[str, dict[str, dict[str, str]]] = {
    "": {
        "dataset": {
            "mean": "the mean over the sets",
            "sample": "the sample",
            "sample-different": "the sample, different words only",
            "lee": "the sample's rated news articles",
            "lm1b_heldout": "news",
            "enwiki_articles": "Wikipedia",
            "scws": "SCWS",
            "scws-different": "SCWS, different words only",
            "first half": "words tuned on",
            "second half": "other words",
            "wic": "WiC",
            "rated-words": "rated word pairs",
            "coarsewsd20": "CoarseWSD-20",
            "wordnet": "WordNet",
            "sts": "SemEval's sentence pairs",
            "sick": "SICK",
            "pit": "PIT",
            "cxc_sts": "Crisscrossed Captions",
            "mscoco_captions": "COCO captions",
            "tatoeba_jpn": "Tatoeba",
            "ja-en": "Japanese to English",
            "de-en": "German to English",
            "multi30k-de-en": "German to English",
            "multi30k-en-de": "English to German",
            "tatoeba-simple": "simple sentences",
            "tatoeba-complex": "complex sentences",
            "kyoto-long": "long sentences",
            "multi30k_task1_de_en": "Multi30k",
            "kyoto_wiki": "Wikipedia on Kyoto",
            "small_parallel_enja": "short Tanaka sentences",
        },
        "split": {"dev": "development"},
    },
    "senses": _EMBEDDINGS,
    "sts": _EMBEDDINGS,
    "paraphrase": {
        "system": {
            "copy": "a copy",
            "shuffle": "shuffled phrases",
            "front": "a phrase to the front",
            "paper": "the paper's method",
            "synonyms": "nouns replaced",
            "improved": "kugiri's search with the paper's generator",
            "steered": "kugiri's search",
            "smaller": "kugiri's search with a smaller model",
            "unsteered": "the model, simply asked",
        },
        "experiment": {
            "main": "the run on captions",
            "general": "the run on general text",
        },
    },
    "tagged_mt": {
        "system": {
            "baseline": "no tags",
            "tagged": "the paper's tags",
            "improved": "phrases in English order",
            "NP alone": "noun tags alone",
            "random places": "tags at random places",
            "free of limits": "tags free of the limits",
            "no charge": "tags that may be skipped",
            "blind reordering": "tags hidden from reordering",
            "free, blind, no charge": "tags free, hidden and optional",
            "no phrases": "words in English order",
            "matched rules": "only rules with matched tags",
            "English tags": "tags in the English too",
            "longest phrases": "tags on the longest phrases",
            "soft runs": "the paper's phrases as features",
            "soft nested": "nested phrases as features",
            "preordered runs": "the paper's phrases reordered",
            "preordered nested": "nested phrases reordered",
            "span of 20": "no tags, a span of 20",
            "jumps of 20": "no tags, phrase-based with jumps of 20",
            "every rule": "with every rule kept",
            "neural-plain": "neural, no tags",
            "neural-tagged": "neural, with tags",
            "neural-preordered": "neural, in English order",
            "hiero": "the hierarchical translator",
            "phrase-based": "the phrase-based translator",
        },
        "experiment": {
            "main": "the hierarchical translator",
            "phrase_based": "the phrase-based translator",
            "neural": "the neural translator",
            "span": "the runs with longer rules",
            "tag_sets": "the run with noun tags alone",
            "controls": "the hierarchical controls",
            "bookkeeping": "the phrase-based controls",
            "proposals": "the choice among uses of the phrases",
            "future_work": "the authors' proposals",
            "rivals": "reordering against wider searches",
            "german": "German and English",
            "attribution": "reordering with and without phrases",
            "moses": "the comparison with Moses",
            "weak_baseline": "the phrase-based translator on few pairs",
            "through_moses": "kugiri's models decoded by Moses",
        },
        "variant": {
            **{f"span={span}": f"span {span}" for span in range(1, 51)},
            **{f"distortion_limit={limit}": f"jumps of {limit}" for limit in range(31)},
            "pop_limit=100": "with a narrower search",
            "aligner=eflomal": "aligned by eflomal",
            "decoder=Moses": "decoded by Moses",
        },
    },
    "speed": {
        "system": {
            "earlier": "the earlier release",
            "plain-pytorch": "plain PyTorch",
        },
        "experiment": {
            "np_mssg": "NP-MSSG against gensim",
            "induction": "kugiri's sense model",
            "lstm": "the paper's paraphraser",
            "extraction": "learning rules",
            "decoding": "translating",
            "commands": "the translator's commands",
        },
        "variant": {
            "share=0.1": "a tenth of the corpus",
            "share=1": "the whole corpus",
            "share=0.1, threads=1": "a tenth of the pairs",
            "share=1, threads=1": "one thread",
            "share=1, threads=2": "two threads",
            "share=0.1, pop_limit=1000, threads=1": "a tenth of the pairs",
            "share=1, pop_limit=1000, threads=1": "a pop limit of 1,000",
            "share=1, pop_limit=1000, threads=2": "the same on two threads",
            "share=1, pop_limit=100, threads=1": "a pop limit of 100",
        },
    },
}


class Wording(NamedTuple):
    """How a claim, or a part of one, reads to a stranger."""

    words: str
    unit: str = "correlation"  # or BLEU, share, points (a difference of shares) or count
    falls: bool = False  # it claims a loss, which a `Part` counts as positive and a page shows as the fall that it is
    line: float = 0  # what a share must pass, which a `Part` has subtracted


# A part is "CLAIM/part". One with no row is named as a data set, and is otherwise like its claim.
WORDINGS = {
    "S1": Wording("Re-learning brings word similarities closer to people's ratings"),
    "S2": Wording("By a second measure, the score swings up at even iterations, and down at odd ones"),
    # Stored records may have S2 in two parts.
    "S2/even iterations above": Wording("up at the even iterations"),
    "S2/odd iterations under": Wording("down at the odd iterations (which a steady fall also gives)", falls=True),
    "S3": Wording("The model swings between two states, which then settle"),
    "S3/period of two": Wording("words return to the sense of two iterations back", "points"),
    "S3/overlap rises": Wording("of the 100 senses that move most, more and more recur", "count"),
    "S4": Wording("The gain comes from telling unrelated words apart", "points"),
    "S5": Wording("Re-learning brings sentence similarities closer to people's ratings"),
    "S6": Wording("Where it helps a pair of sentences, it has changed more senses", "points"),
    "P1": Wording("Reordered phrases are mostly joined into fluent sentences", "share", line=0.5),
    "P2": Wording("Good rewrites with a new structure appear", "share"),
    "P2/a moved prepositional phrase": Wording("with a phrase such as “on the beach” moved", "share"),
    "P2/a change of voice": Wording("with active and passive exchanged", "share"),
    "P3": Wording("The meaning is often lost", "share"),
    "P3/most candidates lose it": Wording("by most of the candidates", "share", line=0.5),
    "P3/for some inputs none keeps it": Wording("for some sentences, by every candidate", "share"),
    "P4": Wording("Ranking by likeness to the input helps keep the meaning (it assumes so)", "points"),
    "T1": Wording("Tags harm the hierarchical translator", "BLEU", falls=True),
    "T2": Wording("A person reading its translations sees no difference", "points"),
    "T3": Wording("Some of its rules hold a tag without its partner", "share"),
    "T4": Wording("Allowing longer rules shrinks the harm", "BLEU"),
    "T5": Wording("Tagging verb phrases too beats tagging noun phrases alone", "BLEU"),
    "T6": Wording("Tags help the phrase-based translator", "BLEU"),
    **{f"T6/jumps of {limit}": Wording(f"where a phrase may jump {limit} tokens", "BLEU") for limit in range(31)},
}


# A training's variant, such as "optimizer=sgd learning_rate=0.0004 epochs=2", is reworded by these in turn.
_TRAINING = {
    "optimizer=sgd learning_rate=": "SGD ",
    "^learning_rate=": "AdaGrad ",
    r" senses_from=(\d+)": r", top \1 undivided",
    r" senses_until=(\d+)": r", only top \1 divided",
    r" epochs=(\d+)": r", \1 epochs",
    " subsample=": ", subsampling ",
    " threshold=": ", λ = ",
}


def training_in_words(variant: str) -> str:
    for pattern, words in _TRAINING.items():
        variant = re.sub(pattern, words, variant)
    return variant


def labels_of(study: str) -> dict[str, str]:
    """The name of every key that the study's records can hold."""
    labels = {metric.name: metric.label for metric in METRICS.values()}
    for names in [*NAMES[""].values(), *NAMES.get(study, {}).values()]:
        labels |= names
    return labels
