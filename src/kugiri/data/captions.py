"""Captions for the paraphraser: MS-COCO's files or a user's own, split so that no image or sentence is in two parts."""

import csv
import hashlib
import io
import json
import re
import sys
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kugiri._core.text import composed, read_lines, read_text
from kugiri.data.tables import HEADER_WITHIN_LINES, read_table
from kugiri.errors import KugiriError

COCO_TEST = "captions_val2017.json"
COCO_ENTRY = '{"image_id": 1, "caption": "…"}'
COCO_ARCHIVE = "annotations_trainval2017.zip"
HEADER = re.compile(r'(?:^ *|[\t,;])"?sentence"? *(?:$|\t|[,;](?! ))', re.IGNORECASE)  # prose has a space after a comma


class Caption(NamedTuple):
    text: str
    image: str | None = None  # None for a line of a text file


class Input(NamedTuple):
    """A caption to be paraphrased, with the other captions of its image."""

    item: int  # its place in the file, from 0
    text: str
    references: tuple[str, ...]


class Split(NamedTuple):
    train: list[Caption]
    dev: list[Caption]
    overlapping: int  # training captions dropped for sharing an image or their words with a held-out one
    repeated: int  # and for repeating another training caption


def read_captions(path: Path, encoding: str = "utf-8") -> list[Caption]:
    """A `.json` file in one of COCO's layouts, a table, or a sentence to a line. Empty ones are left out."""
    if path.is_dir() or path.suffix.lower() == ".jsonl":
        what = "a folder" if path.is_dir() else "JSON Lines"
        raise KugiriError(f"{path} is {what}. Give a sentence to a line, a table with a column sentence, or COCO JSON.")
    if path.suffix.lower() == ".json":
        captions = _from_json(read_text(path, encoding), path)
    elif path.suffix.lower() in (".csv", ".tsv") or _is_table(lines := read_lines(path, encoding)):
        captions = _tidied((text, None) for text in read_table(path, ["sentence"], encoding=encoding).sentence)
    else:
        captions = _tidied((line, None) for line in lines)
    if not captions:
        raise KugiriError(f"{path} holds no caption. Give a file with some.")
    return captions


def _is_table(lines: list[str]) -> bool:
    """Excel gives a table between tabs the suffix .txt."""
    filled = [line.strip() for line in lines if line.strip()]
    has_columns = 2 * sum("\t" in line for line in filled) > len(filled)
    return (
        has_columns
        or filled[0].lower() in ("caption", "captions", "text")
        or any(map(HEADER.search, lines[:HEADER_WITHIN_LINES]))
    )


def read_coco(folder: Path, *, test: bool) -> list[Caption]:
    """The val2017 captions in a folder of the catalogue, or all its other captions, overlaps included."""
    if (folder / COCO_ARCHIVE).is_file():
        with zipfile.ZipFile(folder / COCO_ARCHIVE) as archive:
            member = f"annotations/{COCO_TEST if test else 'captions_train2017.json'}"
            return _from_json(archive.read(member).decode(), folder / COCO_ARCHIVE)
    if test:
        return read_captions(folder / COCO_TEST)
    captions = []
    for path in sorted(folder.iterdir()):
        if path.suffix == ".csv":
            rows = csv.DictReader(io.StringIO(read_text(path)))
            captions += _tidied((row.get("caption", row.get("prompt", "")), row["image_id"]) for row in rows)
        elif path.suffix == ".json" and path.name not in (COCO_TEST, "SOURCE.json"):
            captions += read_captions(path)
    return captions


def _from_json(text: str, path: Path) -> list[Caption]:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise KugiriError(f"{path}, line {error.lineno}, is not JSON ({error.msg}). Mend it there.") from error
    entries = content.get("annotations") if isinstance(content, dict) else content
    if not isinstance(entries, list):
        raise KugiriError(f'{path} is not COCO JSON. It should read {{"annotations": [{COCO_ENTRY}, …]}}.')
    captions = []
    for number, entry in enumerate(entries, 1):
        try:
            captions += _tidied(_captions_of(entry))
        except (LookupError, TypeError, AttributeError) as error:
            raise KugiriError(
                f"{path}, entry {number:,}, is {json.dumps(entry, ensure_ascii=False):.200}. "
                f"In COCO JSON it should read {COCO_ENTRY}. Mend it or remove it."
            ) from error
    return captions


def _captions_of(entry: dict[str, Any]) -> list[tuple[str, Any]]:
    if "caption" in entry:
        return [(entry["caption"], entry["image_id"])]
    image = entry["id"] if "id" in entry else re.findall(r"\d+", Path(entry["image_name"]).stem)[-1]
    texts = entry["captions"]
    return [(caption, image) for caption in ([texts] if isinstance(texts, str) else texts)]


def _tidied(pairs: Iterable[tuple[str, Any]]) -> list[Caption]:
    """One space between words, and one spelling for an image's number, which some files write as 007 or 7.0."""
    return [
        Caption(" ".join(composed(text).split()), None if image is None else str(image).removesuffix(".0").lstrip("0"))
        for text, image in pairs
        if text.strip()
    ]


def normalised(text: str) -> str:
    """What two copies of a caption share: the words, without case or punctuation."""
    return " ".join(re.findall(r"\w+", text.casefold()))


def split_captions(
    pool: Sequence[Caption],
    test: Sequence[Caption],
    dev: Sequence[Caption] | None = None,
    *,
    dev_size: int | None,
    train_size: int | None = None,
) -> Split:
    """Training and development captions that share no image and no sentence with `test` or with each other.

    Without `dev`, whole images are held out of the pool: about `dev_size` captions, and at most a tenth of it.
    Every choice goes by a hash of the image, so the parts do not depend on a seed or on the order of the files.
    """
    clear = _apart(pool, test)
    distinct = _distinct(clear)
    held_out = 0
    if dev_size is None:
        dev_size = sys.maxsize
    if dev is None:
        dev = _whole_images(distinct, min(dev_size, len(distinct) // 10))
        held_out = len(dev)
    else:
        dev = _whole_images(_distinct(_apart(dev, test)), dev_size)
    train = _apart(distinct, dev)
    if pool and not train:
        raise KugiriError("Every training sentence is also in the test or development set. Give separate files.")
    overlapping = len(pool) - len(clear) + len(distinct) - len(train) - held_out
    return Split(train[:train_size], list(dev), overlapping, len(clear) - len(distinct))


def choose_inputs(captions: Sequence[Caption], size: int | None) -> list[Input]:
    """`size` captions, in the file's order: every image's first caption is taken before any image's second."""
    of_image: dict[str | None, list[int]] = defaultdict(list)
    seen: Counter[str | None] = Counter()
    turn = []
    for item, (_, image) in enumerate(captions):
        turn.append(seen[image])
        if image is not None:
            seen[image] += 1
            of_image[image].append(item)
    chosen = sorted(range(len(captions)), key=lambda item: (turn[item], _lot(captions[item])))[:size]
    return [
        Input(item, captions[item].text, tuple(captions[i].text for i in of_image[captions[item].image] if i != item))
        for item in sorted(chosen)
    ]


def _lot(caption: Caption) -> bytes:
    """A fixed random place in line, shared by the captions of one image."""
    return hashlib.sha256((normalised(caption.text) if caption.image is None else caption.image).encode()).digest()


def _apart(captions: Iterable[Caption], others: Sequence[Caption]) -> list[Caption]:
    images = {other.image for other in others} - {None}
    texts = {normalised(other.text) for other in others}
    return [caption for caption in captions if caption.image not in images and normalised(caption.text) not in texts]


def _distinct(captions: Iterable[Caption]) -> list[Caption]:
    first: dict[str, Caption] = {}
    for caption in sorted(captions, key=lambda caption: (_lot(caption), caption.text)):
        first.setdefault(normalised(caption.text), caption)
    return list(first.values())


def _whole_images(captions: Sequence[Caption], size: int) -> list[Caption]:
    """The first `size` captions, and the rest of the last one's image."""
    while 0 < size < len(captions) and _lot(captions[size]) == _lot(captions[size - 1]):
        size += 1
    return list(captions[:size])
