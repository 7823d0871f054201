"""Ambiguous words in sentences, each with its true sense, in CoarseWSD-20's layout."""

from pathlib import Path
from typing import NamedTuple

from kugiri._core.text import read_lines
from kugiri._core.words import Mention
from kugiri.data.word_pairs import mention
from kugiri.errors import KugiriError

LAYOUT = (
    "Give a folder with a folder for each word. In that, a line of train.data.txt and of test.data.txt is the word's "
    "position from 0, a tab, and the sentence; and the same line of train.gold.txt and of test.gold.txt is its sense."
)


class Labelled(NamedTuple):
    mentions: list[Mention]
    senses: list[str]


def read_words(folder: Path, encoding: str = "utf-8") -> dict[str, dict[str, Labelled]]:
    """Each word's "train" and "test" sentences, with the words in alphabetical order."""
    words = sorted({path.parent for path in folder.glob("*/*.txt")})
    if not words:
        raise KugiriError(f"{folder} has no word's folder. {LAYOUT}")
    return {word.name: {split: _read(word, split, encoding) for split in ("train", "test")} for word in words}


def _read(folder: Path, split: str, encoding: str) -> Labelled:
    data, gold = folder / f"{split}.data.txt", folder / f"{split}.gold.txt"
    mentions, senses = [], [line.strip() for line in read_lines(gold, encoding) if line.strip()]
    for number, line in enumerate(read_lines(data, encoding), 1):
        if not line.strip():
            continue
        position, *words = line.split()
        if not position.isdecimal() or (at := int(position)) >= len(words):
            raise KugiriError(f"{data}, line {number}, does not open with the position of one of its words. {LAYOUT}")
        mentions.append(mention(" ".join(words[:at]), words[at], " ".join(words[at + 1 :])))
    if len(mentions) != len(senses):
        raise KugiriError(f"{data} has {len(mentions):,} sentences, and {gold} {len(senses):,} senses. {LAYOUT}")
    if 2 * sum(found.word == folder.name.lower() for found in mentions) < len(mentions):
        raise KugiriError(f'Most positions in {data} point at another word than "{folder.name}". {LAYOUT}')
    return Labelled(mentions, senses)
