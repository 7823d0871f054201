"""`kugiri translate` and `kugiri label`: a line out for each line in, as soon as it is known."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kugiri._core.text import composed
from kugiri._core.validation import check_names
from kugiri.errors import KugiriError

if TYPE_CHECKING:
    from kugiri.senses import SenseModel
    from kugiri.translation import Translator

AT_ONCE = 500  # lines of a file. A pipe's go one by one, since its writer may be waiting for the answer.
UNDECODED = re.compile("[\0\udc80-\udcff]")  # NUL, or a byte that the encoding could not read
LONGEST_LABELLED = 100_000  # characters


class Reply(NamedTuple):
    text: str
    remark: str = ""  # for standard error, after the line's number


Answerer = Callable[[Sequence[str]], list[Reply]]


def replies(file: Path | None, encoding: str, answer: Answerer) -> Iterator[Reply]:
    """A line that cannot be answered gets an empty reply, with the reason."""
    undecoded = Reply("", f"is not {encoding} text. Name its encoding with --encoding.")
    for lines in _batches(file, encoding):
        faults = [UNDECODED.search(line) for line in lines]
        answers = answer(["" if fault else line for line, fault in zip(lines, faults, strict=True)])
        yield from (undecoded if fault else reply for reply, fault in zip(answers, faults, strict=True))


def _batches(file: Path | None, encoding: str) -> Iterator[list[str]]:
    with file.open("rb") if file else nullcontext(sys.stdin.buffer) as raw:
        try:
            stream = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="\n")
            lines = (composed(line) for read in stream for line in _lines_of(read))
            while batch := list(islice(lines, AT_ONCE if stream.seekable() else 1)):
                yield batch
        except (LookupError, UnicodeError) as error:
            raise KugiriError(f"The input is not {encoding} text. Name its encoding with --encoding.") from error


def _lines_of(read: str) -> list[str]:
    """Carriage returns end lines only in text that no line feed ends."""
    if read.endswith("\n"):
        return [read.rstrip("\r\n").replace("\r", " ")]
    return read.removesuffix("\r").split("\r")


def translating(translator: "Translator", options: dict[str, Any], *, tokenized: bool, words: bool) -> Answerer:
    from kugiri.translation.sentences import BadSentence
    from kugiri.translation.settings import SEARCH_SETTINGS

    def answer(lines: Sequence[str]) -> list[Reply]:
        try:
            found = [best for (best,) in translator.n_best(lines, 1, tokenized=tokenized, **options)]
        except BadSentence as error:
            if len(lines) == 1:
                return [Reply("", error.fault)]
            return [*answer(lines[: len(lines) // 2]), *answer(lines[len(lines) // 2 :])]
        texts = [best.text for best in found] if words else translator.readable(best.text for best in found)
        unknown = (", ".join(dict.fromkeys(best.unknown)) for best in found)
        return [
            Reply(text, new and f"has unknown words, left as they are: {new}")
            for text, new in zip(texts, unknown, strict=True)
        ]

    check_names(options, [*SEARCH_SETTINGS, "threads"], "setting of the search")
    translator.n_best([], 1, tokenized=tokenized, **options)  # a wrong option is named before any input is waited for
    return answer


def labelling(model: "SenseModel", *, as_json: bool) -> Answerer:
    def answer(line: str) -> Reply:
        if len(line) > LONGEST_LABELLED:
            return Reply("", f"has {len(line):,} characters, and the limit is {LONGEST_LABELLED:,}. Split it.")
        labels = model.label(line)
        if as_json:
            fields = [label._asdict() | {"start": label.start, "end": label.end} for label in labels]
            return Reply(json.dumps({"text": line, "words": fields}, ensure_ascii=False))
        pieces, done = [], 0
        for label in (label for label in labels if len(label.probabilities) > 1):
            pieces.append(f"{line[done : label.end]}#{label.sense}")
            done = label.end or 0
        return Reply("".join(pieces) + line[done:])

    return lambda lines: list(map(answer, lines))
