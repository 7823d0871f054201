"""`kugiri paraphrase`: a sentence to a line in, and a line for each out."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kugiri._core.files import as_path
from kugiri._core.text import composed, read_lines, with_line_feeds
from kugiri._core.validation import validated
from kugiri.errors import KugiriError
from kugiri.paraphrase import Paraphraser, Paraphrases
from kugiri.paraphrase.refusals import checked_order
from kugiri.paraphrase.steering.steered import GENERATOR, SteeringOptions

FIELDS = ("text", "confidence", "order", "rule")


def read_sentences(file: Path | None, encoding: str) -> list[str]:
    if file is not None:
        return read_lines(file, encoding)
    try:
        text = composed(with_line_feeds(sys.stdin.buffer.read().decode(encoding)))
        if "\0" in text:  # UTF-16 can pass for UTF-8
            raise UnicodeError
    except (UnicodeError, LookupError) as error:
        raise KugiriError(f"The input is not {encoding} text. Name its encoding with --encoding.") from error
    if not text.strip():
        raise KugiriError("The input is empty. Give a file, or pipe in a sentence to a line.")
    return text.removesuffix("\n").split("\n")


def paraphrased(
    sentences: Sequence[str], model: str | None, order: str | None, machine: dict[str, Any], **options: Any
) -> list[Paraphrases]:
    """The options are checked before any model is downloaded. A `model` that is a file is a saved `Paraphraser`."""
    words = None if order is None else order.strip("[]").replace(",", " ").split()
    wanted = checked_order(words and [int(word) if word.isdecimal() else word for word in words])
    given = {name: value for name, value in options.items() if value is not None}
    validated(SteeringOptions, given)
    if model and as_path(model).is_file():
        if "min_confidence" in given:
            raise KugiriError("A saved Paraphraser gives no confidence. Leave out --min-confidence, or --model.")
        return Paraphraser.load(model, **machine).paraphrase(sentences, order=wanted, **given)
    return Paraphraser.pretrained(model or GENERATOR, **machine).paraphrase(sentences, order=wanted, **given)


def written(answers: Sequence[Paraphrases], *, as_json: bool) -> Iterator[str]:
    for answer in answers:
        if as_json:
            candidates = [{name: getattr(candidate, name) for name in FIELDS} for candidate in answer.candidates]
            yield json.dumps(asdict(answer) | {"candidates": candidates}, ensure_ascii=False)
        else:
            yield answer.best or ""
