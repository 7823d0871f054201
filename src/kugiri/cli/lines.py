"""A line out for each line in: how `translate`, `label` and `paraphrase` read and write."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click

from kugiri.errors import KugiriError

AT_ONCE = 500  # lines of a file. A pipe's go one by one, since its writer may be waiting for the answer.
UNDECODED = re.compile("[\0\udc80-\udcff]")  # NUL, or a byte that the encoding could not read


class Reply(NamedTuple):
    text: str
    remark: str = ""  # for standard error, after the line's number
    failed: bool = False


Answerer = Callable[[Sequence[str]], list[Reply]]


def refusal(reason: str) -> Reply:
    return Reply("", reason, failed=True)


def read_batches(file: Path | None, encoding: str) -> Iterator[list[str]]:
    """The lines of a file or of standard input, as they were written."""
    with file.open("rb") if file else nullcontext(sys.stdin.buffer) as raw:
        try:
            stream = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="\n")
            lines = (line.removeprefix("\ufeff") for read in stream for line in _lines_of(read))
            size = AT_ONCE if stream.seekable() else 1
            yield from iter(lambda: list(islice(lines, size)), [])
        except (LookupError, UnicodeError) as error:
            raise KugiriError(f"The input is not {encoding} text. Name its encoding with --encoding.") from error


def _lines_of(read: str) -> list[str]:
    """Carriage returns end lines only in text that no line feed ends."""
    if read.endswith("\n"):
        return [read.rstrip("\r\n").replace("\r", " ")]
    return read.removesuffix("\r").split("\r")


def write_replies(batches: Iterable[list[str]], encoding: str, answer: Answerer) -> None:
    """A line that cannot be answered gives an empty one and a message, and an error once the rest are done."""
    undecoded = refusal(f"is not {encoding} text. Name its encoding with --encoding.")
    count = 0
    failures = 0
    for lines in batches:
        decoded = [line for line in lines if not UNDECODED.search(line)]
        replies = iter(answer(decoded) if decoded else [])
        for line in lines:
            reply = undecoded if UNDECODED.search(line) else next(replies)
            count += 1
            failures += reply.failed
            click.echo(reply.text.encode())  # UTF-8, since the system's encoding may lack a word that is only copied
            if reply.remark:
                click.echo(f"Line {count} {reply.remark}", err=True)
    if failures:
        raise KugiriError(f"{failures:,} of {count:,} lines could not be answered.")
