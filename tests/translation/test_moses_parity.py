"""Against what Moses (commit 3445289) and KenLM gave on small_parallel_enja.

The rules need Moses' alignments and sample rules too: a folder `peers/moses` beside the data folder.
"""

import lzma

import numpy as np
import pytest
import sacrebleu

from kugiri._core.text import normal_form
from kugiri.data import PAPER, moses
from kugiri.data.catalogue import data_folder
from kugiri.data.parallel import read_parallel
from kugiri.studies.tagged_mt import moses_programs
from kugiri.studies.tagged_mt.settings import MOSES_HIERO, MOSES_PHRASES
from kugiri.translation import Translator
from kugiri.translation.hashing import find
from kugiri.translation.search.matching import index_sources
from kugiri.translation.vocabulary import FIRST_GAP, SECOND_GAP, Rows

KENLM = [
    (6_637, 0.592497, 1.05467, 1.31962),
    (62_982, 0.701918, 1.1045, 1.4146),
    (152_595, 0.79839, 1.18107, 1.49708),
    (209_860, 0.863714, 1.25439, 1.52392),
    (223_725, 0.824218, 1.28348, 1.66909),
]


@pytest.fixture(scope="module")
def corpus(real_data):
    folder = real_data("small_parallel_enja")
    return {split: moses.with_moses_words(read_parallel(folder / split)) for split in ("train", "dev", "test")}


def moses_lines(name):
    path = data_folder().parent / "peers" / "moses" / name
    if not path.is_file():
        pytest.skip(f"needs Moses' output {name}")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def test_the_language_model_is_kenlms(corpus):
    model = Translator.train(corpus["train"], tokenized=True, alignment=["0-0"] * 50_000, max_phrase=1)
    assert model.report.ngrams == [row[0] for row in KENLM]
    assert sum(model.report.ngrams) == PAPER["moses"]["ngrams"]
    np.testing.assert_allclose(model.report.discounts, [row[1:] for row in KENLM], rtol=1e-5)
    assert model.perplexity(english for _, english in corpus["test"]) == pytest.approx(
        PAPER["moses"]["perplexity"], abs=5e-5
    )


@pytest.mark.parametrize(
    ("sample", "settings", "count"),
    [
        ("hiero-rules.sample.txt", {"max_words": 5}, 2_303_379),
        ("phrase-pairs.sample.txt", {"max_phrase": 7, "max_gaps": 0}, 593_257),
    ],
)
def test_the_rules_and_their_scores_are_moses(corpus, sample, settings, count):
    alignment = moses_lines("train.ja-en.fast_align.gdfa.xz")
    translator = Translator.train(corpus["train"], tokenized=True, alignment=alignment, prune=False, **settings)
    assert translator.report.rules == count
    decoder = translator._decoder
    grammar, ours, theirs = decoder.grammar, [], []
    for line in moses_lines(sample):
        japanese, english, scores, links, counts = (field.split() for field in normal_form(line).split("|||")[:5])
        source = decoder.source_words.encode(word for word in japanese if word != "[X]")
        target = decoder.target_words.encode(word for word in english if word != "[X]")
        gaps = sorted((i, j) for i, j in (map(int, link.split("-")) for link in links) if japanese[i] == "[X][X]")
        for (i, j), symbol in zip(gaps, (FIRST_GAP, SECOND_GAP), strict=False):
            source[i] = target[j] = symbol
        side = find(decoder.index, index_sources(Rows.of([source])).keys[0])
        rules = range(*grammar.first_rule[side : side + 2])
        (rule,) = (rule for rule in rules if grammar.targets.row(rule).tolist() == target)
        ours.append([*np.exp(grammar.scores[rule]), grammar.counts[rule]])
        theirs.append([*map(float, scores), float(counts[2])])
    assert len(ours) > 300
    # Moses keeps word probabilities to seven decimal places, so its lexical weights are the less exact.
    errors = np.abs(np.array(ours) / np.array(theirs) - 1).max(axis=0)
    assert (errors < [1e-4, 5e-3, 1e-4, 5e-3, 1e-4]).all(), errors


@pytest.mark.parametrize(
    ("system", "aligner", "settings"),
    [("hiero", "eflomal", MOSES_HIERO), ("phrase-based", "fast_align", MOSES_PHRASES)],
)
def test_the_default_weights_give_moses_bleu(corpus, system, aligner, settings):
    alignment = moses_lines(f"train.ja-en.{aligner}.gdfa.xz")
    translator = Translator.train(corpus["train"], tokenized=True, alignment=alignment, prune=False, **settings)
    japanese, english = zip(*corpus["test"], strict=True)
    bleu = sacrebleu.corpus_bleu(translator.translate(japanese), [english], tokenize="none", force=True).score
    assert translator.report.rules == PAPER["moses"][system]["rules"]
    assert bleu == pytest.approx(PAPER["moses"][system]["untuned_bleu"], abs=0.1)


def test_tuned_on_moses_alignment_the_phrase_based_system_reaches_its_bleu(corpus):
    settings = {**MOSES_PHRASES, "alignment": moses_lines("train.ja-en.fast_align.gdfa.xz"), "tuning_rounds": 6}
    untuned = Translator.train(corpus["train"], tokenized=True, prune=False, **settings)  # on all, as Moses
    translator = untuned.tuned(corpus["dev"])
    japanese, english = zip(*corpus["test"], strict=True)
    assert sacrebleu.corpus_bleu(translator.translate(japanese), [english], tokenize="none", force=True).score >= 26.7


def test_with_equal_weights_moses_gives_all_500_translations(corpus, moses_dir, tmp_path):
    japanese, alignment = [pair[0] for pair in corpus["test"]], moses_lines("train.ja-en.eflomal.gdfa.xz")
    settings = {**MOSES_HIERO, "pop_limit": 1000, "only_for": japanese}
    translator = Translator.train(corpus["train"], tokenized=True, alignment=alignment, prune=False, **settings)
    translator.write_moses(tmp_path, japanese)
    assert moses_programs.decode(moses_dir, tmp_path).result == translator.translate(japanese)
