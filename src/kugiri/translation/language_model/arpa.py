"""The ARPA text format of language models. Its numbers are logarithms to base 10."""

import bz2
import gzip
import lzma
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kugiri._core.text import MAX_FILE_BYTES, composed, readable, with_line_feeds
from kugiri.errors import KugiriError
from kugiri.translation.language_model.ngrams import EMPTY, NGrams
from kugiri.translation.vocabulary import END, MARKS, START, TAG_NUMBERS, UNKNOWN, Symbols, unwritten, written

LN10 = math.log(10)
UNLISTED_UNKNOWN = -100 * LN10  # KenLM's score for an unknown word, in a model that gives none
FIELD = re.compile(r"[^ \t]+")  # as in KenLM, no other space ends a word
OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}  # by the first two bytes


def arpa_lines(ngrams: NGrams, target_words: Symbols, spell: Callable[[str], str] = written) -> Iterator[str]:
    lengths = ngrams.lengths()
    tokens, texts = [*MARKS, *map(spell, target_words.words)], [""]
    for context, word in zip(ngrams.context[1:].tolist(), ngrams.word[1:].tolist(), strict=True):
        texts.append(tokens[word] if context == EMPTY else f"{texts[context]} {tokens[word]}")
    top = int(lengths.max())
    yield "\\data\\"
    yield from (f"ngram {n}={np.count_nonzero(lengths == n)}" for n in range(1, top + 1))
    for n in range(1, top + 1):
        yield from ("", f"\\{n}-grams:")
        for i in np.flatnonzero(lengths == n):
            backoff = f"\t{ngrams.log_backoff[i] / LN10:.8g}" if n < top else ""
            yield f"{ngrams.log_probability[i] / LN10:.8g}\t{texts[i]}{backoff}"
    yield from ("", "\\end\\")


def read_arpa(path: str | Path) -> list[str]:
    """The lines of a file, which may be compressed as KenLM allows."""
    path = readable(path)
    try:
        with path.open("rb") as file:
            opener = OPENERS.get(file.read(2), open)
        with opener(path, "rt", encoding="utf-8", newline="") as file:
            text = file.read(MAX_FILE_BYTES)
        if "\0" in text:
            raise UnicodeError
    except UnicodeError as error:
        raise KugiriError(
            f"{path} is a binary language model, or is not in UTF-8. Give the model as an ARPA file in UTF-8."
        ) from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise KugiriError(f"Cannot read the ARPA file {path}: {error}. Copy it again.") from error
    if len(text) == MAX_FILE_BYTES:
        raise KugiriError(f"{path} unpacks to over {MAX_FILE_BYTES // 2**30} GB, the limit. Prune the model.")
    return composed(with_line_feeds(text)).split("\n")


def from_arpa(lines: Sequence[str], name: str, target_words: Symbols, tagged: bool = False) -> tuple[NGrams, Symbols]:
    """The model, and the vocabulary with the model's further words added. Only if `tagged` is <NP> a tag."""
    listed = _entries(lines, name)
    if not {("<s>",), ("</s>",)} <= listed.keys():
        raise KugiriError(
            f"The ARPA file {name} lacks the unigram <s> or </s>. Estimate the model with sentence marks."
        )
    unknown = "<UNK>" if ("<UNK>",) in listed and ("<unk>",) not in listed else "<unk>"
    listed.setdefault((unknown,), (UNLISTED_UNKNOWN, 0.0))
    marks = {unknown: UNKNOWN, MARKS[START]: START, MARKS[END]: END}
    if tagged:
        if not any((tag,) in listed for tag in TAG_NUMBERS):
            raise KugiriError(f"{name} has no tags, which english_tags needs. Leave language_model unset.")
        marks |= {str(tag): number for tag, number in TAG_NUMBERS.items()}
    words = {ngram[0]: unwritten(ngram[0]) for ngram in listed if len(ngram) == 1 and ngram[0] not in marks}
    target_words = Symbols([*target_words.words, *words.values()])
    word_numbers = marks | dict(zip(words, target_words.encode(words.values()), strict=True))

    numbers: dict[tuple[str, ...], int] = {(): EMPTY}
    rows: list[tuple[int, int, int, float, float]] = [(EMPTY, 0, EMPTY, 0.0, 0.0)]

    def add(ngram: tuple[str, ...]) -> int:
        if ngram not in numbers:
            if ngram[-1] not in word_numbers:
                raise KugiriError(
                    f'The ARPA file {name} uses "{ngram[-1]}", which is not among its unigrams. Estimate it again.'
                )
            context, shorter = add(ngram[:-1]), add(ngram[1:])
            # Pruning can take away a prefix or suffix. It comes back with the score that backing off gives it.
            scores = listed.get(ngram, (rows[context][4] + rows[shorter][3], 0.0))
            numbers[ngram] = len(rows)
            rows.append((context, word_numbers[ngram[-1]], shorter, *scores))
        return numbers[ngram]

    for ngram in listed:
        add(ngram)
    columns = np.array(rows).T
    return NGrams(*columns[:3].astype(np.int32, order="C"), *columns[3:].astype(np.float32, order="C")), target_words


def _entries(lines: Sequence[str], name: str) -> dict[tuple[str, ...], tuple[float, float]]:
    entries: dict[tuple[str, ...], tuple[float, float]] = {}
    order, promised, found = 0, Counter[int](), Counter[int]()
    for number, line in enumerate(lines, start=1):
        fields = FIELD.findall(line)
        if fields == ["\\end\\"]:
            if wrong := min((promised - found) | (found - promised), default=0):
                raise KugiriError(
                    f"The ARPA file {name} has {found[wrong]:,} {wrong}-grams, and its header gives "
                    f"{promised[wrong]:,}. Copy it again, or mend the header."
                )
            return entries
        if not order and (count := re.fullmatch(r"ngram([0-9]{1,2})=([0-9]{1,12})", "".join(fields))):
            promised[int(count[1])] = int(count[2])
        elif len(fields) == 1 and (heading := re.fullmatch(r"\\([1-5]?[0-9])-grams:", fields[0])):
            order = int(heading[1])
        elif order and fields:
            try:
                probability, *backoff = (float(field) * LN10 for field in (fields[0], *fields[order + 1 :]))
                if len(fields) <= order or len(backoff) > 1 or not (probability < 1e-3 and sum(backoff) < 1e3):
                    raise ValueError
            except ValueError:
                raise KugiriError(
                    f"The ARPA file {name}, line {number}, is not a {order}-gram. "
                    "Write a log probability of 0 or less, the words, and perhaps a back-off weight."
                ) from None
            scores = max(probability, UNLISTED_UNKNOWN), max(sum(backoff), UNLISTED_UNKNOWN)  # some tools write -inf
            entries[tuple(fields[1 : order + 1])] = scores
            found[order] += 1
    raise KugiriError(f"{name} has no line \\end\\, so it is cut short or is not an ARPA file. Give the whole file.")
