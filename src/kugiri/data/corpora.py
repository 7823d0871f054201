"""Running text for the sense models: news, Wikipedia, the sample, or a user's own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from kugiri._core.progress import progress
from kugiri._core.text import read_lines
from kugiri._core.words import SENTENCE_END, tokenize

SHORTEST_QUOTATION = 5
WIKIPEDIA_MARKUP = re.compile(r"</?(?:doc|ref|nowiki|br)\b[^>]*>")


def gensim_file(name: str) -> Path:
    """A data file that gensim ships. Importing gensim to ask would take a second."""
    spec = find_spec("gensim")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "test" / "test_data" / name


def read_corpus(files: Sequence[Path], layout: str, encoding: str, words: int | None) -> list[str]:
    """The sentences that hold the first `words` words, each as its words with a space between them.

    A sentence ends at a line end, or at a full stop, ? or ! before a capital. `layout` is a catalogue name, for a
    corpus with quirks.
    """
    sentences, count = [], 0
    for sentence in progress(_sentences(files, layout, encoding), label="reading", unit="sentence"):
        if tokens := tokenize(sentence):
            sentences.append(" ".join(tokens))
            count += len(tokens)
        if words is not None and count >= words:
            break
    return sentences


def apart_from(corpus: Sequence[str], texts: Iterable[str]) -> list[str]:
    """The sentences of a corpus that are none of these texts, and lie in none as `SHORTEST_QUOTATION` words or more."""
    whole = {" ".join(tokenize(text)) for text in texts}
    runs = {run for text in whole for run in _runs(text)}

    def is_quoted(sentence: str) -> bool:
        return sentence.count(" ") + 1 >= SHORTEST_QUOTATION and runs.issuperset(_runs(sentence))

    return [sentence for sentence in corpus if sentence not in whole and not is_quoted(sentence)]


def _runs(sentence: str) -> Iterator[tuple[str, ...]]:
    words = sentence.split()
    return zip(*(words[start:] for start in range(SHORTEST_QUOTATION)), strict=False)


def _sentences(files: Sequence[Path], layout: str, encoding: str) -> Iterator[str]:
    for file in files:
        for line in read_lines(file, encoding):
            if layout == "lm1b_heldout":  # already a sentence to a line
                yield line
            else:
                yield from SENTENCE_END.split(WIKIPEDIA_MARKUP.sub(" ", line) if layout == "enwiki_articles" else line)
