"""The chapter's captions, split and chunked."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from kugiri._core.text import read_text
from kugiri.data import SAMPLE
from kugiri.data.captions import Caption, Input, choose_inputs, read_captions, read_coco, split_captions
from kugiri.data.english_text import NEWS, TATOEBA, WIKIPEDIA, read_general
from kugiri.errors import KugiriError
from kugiri.evaluation import ItemSet, Run, with_parse
from kugiri.evaluation.design import is_path
from kugiri.evaluation.settings import NO_DATA
from kugiri.paraphrase import Chunked, find_phrases
from kugiri.paraphrase.settings import MAX_CHARACTERS
from kugiri.studies.paraphrase.settings import COCO, ParaphraseSettings

COCO_SETS = (COCO, "mscoco_train2017")
GENERAL = (NEWS, WIKIPEDIA, TATOEBA)
SEARCHED_PHRASES = 3  # the most, as in the paper's Table 1. A fourth makes five times the candidates.


class Captions(NamedTuple):
    train: list[Chunked]
    dev: list[Chunked]
    sets: list[ItemSet]  # the test set is the last
    ordered: list[Chunked]  # test captions, of which a random new order each is read
    searched: list[Chunked]  # test captions, whose candidates are searched for the rarer changes
    counts: dict[str, int]


def item_set(dataset: str, split: str, inputs: Sequence[Input], sentences: Sequence[Chunked]) -> ItemSet:
    items = [with_parse(sentence.text, sentence) for sentence in sentences]
    return ItemSet(dataset, split, items, list(inputs), [each.item for each in inputs])


def chunks_of(items: Sequence[Any]) -> list[Chunked]:
    return [item.parse for item in items]


def drawn(among: int, size: int) -> list[int]:
    """A fixed random choice of `size` rows. A smaller one is the start of a larger one."""
    return np.random.default_rng(0).permutation(among)[:size].tolist()


@cache
def stored(name: str) -> list[list[Chunked]]:
    """The scenes of one of the sample's files, whose noun phrases are marked already."""
    scenes = read_text(SAMPLE / "paraphrase" / f"{name}.txt").split("\n\n")
    return [[Chunked.from_marked(line) for line in scene.splitlines()] for scene in scenes]


def load_corpus(run: Run[ParaphraseSettings]) -> Captions:
    settings = run.settings
    dev_source = settings.dev or settings.train
    test = _read(run, settings.test, test=True)
    pool = _read(run, settings.train)
    given_dev = None if dev_source == settings.train else _read(run, dev_source)
    split = split_captions(pool, test, given_dev, dev_size=settings.dev_size, train_size=settings.train_size)

    if pool:
        run.training[_name(run, settings.train)] = f"{len(split.train):,} sentences"
    if is_path(settings.train) or is_path(settings.test):
        run.took_out(split.overlapping, "sentences")

    def chunked(captions: Sequence[Caption | Input], source: str) -> list[Chunked]:
        marked = {s.text: s for name in ("train", "test") for scene in stored(name) for s in scene}
        return find_phrases((marked[c.text] if source == "sample" else c.text for c in captions), run.cache)

    dev = chunked(split.dev, dev_source)
    in_file = {caption: item for item, caption in reversed(list(enumerate(given_dev or pool)))}
    chosen = sorted(choose_inputs(split.dev, settings.dev_inputs), key=lambda each: in_file[split.dev[each.item]])
    dev_inputs = [each._replace(item=in_file[split.dev[each.item]]) for each in chosen]
    test_inputs = choose_inputs(test, settings.test_size)
    input_sets = [
        item_set(_name(run, dev_source), "dev", dev_inputs, [dev[each.item] for each in chosen]),
        item_set(_name(run, settings.test), "test", test_inputs, chunked(test_inputs, settings.test)),
    ]
    ordered = chunked(choose_inputs(test, settings.ordered_inputs), settings.test)
    judged = chunked(choose_inputs(test, settings.judged_inputs), settings.test)
    searched = [sentence for sentence in judged if len(sentence.spans) <= SEARCHED_PHRASES]
    counts = {
        "train": len(split.train),
        "dev": len(split.dev),
        "test": len(test),
        "test_inputs": len(test_inputs),
        "searched": len(searched),
        "overlapping": split.overlapping,
        "repeated": split.repeated,
    }
    sets = [each for each in input_sets if each.items]
    return Captions(chunked(split.train, settings.train), dev, sets, ordered, searched, counts)


def load_general_sets(run: Run[ParaphraseSettings]) -> Iterator[ItemSet]:
    """Development sentences come from the far end of each corpus's random order, and test sentences from its start."""
    for name in GENERAL:
        texts = run.cache.call(read_general, name, run.files(name))
        shuffled = drawn(len(texts), len(texts))
        parts = {"dev": shuffled[::-1][: run.settings.dev_inputs // 5], "test": shuffled[: run.settings.general_size]}
        for split, rows in parts.items():
            if inputs := [Input(at, texts[at], ()) for at in sorted(rows)]:
                yield item_set(name, split, inputs, find_phrases([each.text for each in inputs], run.cache))


def _read(run: Run[ParaphraseSettings], source: str, *, test: bool = False) -> list[Caption]:
    if source == NO_DATA:
        return []
    if source == "sample":
        part = "test" if test else "train"
        return [Caption(s.text, f"{part} {at}") for at, scene in enumerate(stored(part)) for s in scene]
    path = run.data(source)
    captions = read_coco(path, test=test) if source in COCO_SETS else read_captions(path, run.settings.encoding)
    if long := next((caption.text for caption in captions if len(caption.text) > MAX_CHARACTERS), None):
        raise KugiriError(
            f'{path} has a sentence of over {MAX_CHARACTERS} characters ("{long[:40]}…"). Give one sentence to a line.'
        )
    return captions


def _name(run: Run[ParaphraseSettings], source: str) -> str:
    return run.data(source).stem if is_path(source) else source
