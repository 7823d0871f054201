"""The chapter's worked examples, and the parses that ship with the package."""

import json
import re
from functools import cache
from typing import Any

from kugiri._core.text import read_lines
from kugiri.data.parallel import SAMPLE_FOLDER, read_parallel
from kugiri.data.published import PAPER
from kugiri.translation import Parse, tag_phrases
from kugiri.translation.aligner import align, aligner_version
from kugiri.translation.alignment import past_tags
from kugiri.translation.sentences import words_of

PAPER_EXAMPLES = [example["tagged"] for example in PAPER["tagged_mt"]["examples"]]
WORKED_EXAMPLE = "私の姉は駅の近くで新しい靴を買った。"
WORKED_ENGLISH = "My sister bought new shoes near the station."
_GLOSSES = (
    "私:I の:'s 姉:sister は:(topic) 駅:station 近く:nearby で:at 新しい:new 靴:shoes を:(object) 買っ:buy た:(past)"
)
GLOSSES = dict(pair.split(":") for pair in _GLOSSES.split())


def without_tags(text: str) -> str:
    return re.sub(r"</?[NV]P>", "", text)


@cache
def stored_parses() -> dict[str, Parse]:
    rows = map(json.loads, read_lines(SAMPLE_FOLDER / "parses.jsonl"))
    parses = (Parse(**{name: tuple(values) for name, values in row.items()}) for row in rows)
    return {"".join(parse.words): parse for parse in parses}


def example_parses() -> list[Parse]:
    """What every system translates for the chapter: the worked example, then those of the paper's Tables 9 and 10."""
    texts = [WORKED_EXAMPLE, *(row["japanese"] for row in PAPER["tagged_mt"]["translations"])]
    return [stored_parses()[text] for text in texts]


def tagging_rows() -> list[dict[str, str]]:
    """The paper's tags beside ours."""
    ours = tag_phrases(stored_parses()[without_tags(example)] for example in PAPER_EXAMPLES)
    return [{"paper": paper, "ours": "".join(tokens)} for paper, tokens in zip(PAPER_EXAMPLES, ours, strict=True)]


def alignment_rows() -> list[dict[str, Any]]:
    """A row for each link of the worked example. It is aligned among the sample's pairs, and then tagged."""
    pairs = [*read_parallel(SAMPLE_FOLDER / "train.tsv"), (WORKED_EXAMPLE, WORKED_ENGLISH)]
    parses, english = [stored_parses()[ja] for ja, _ in pairs], words_of([en for _, en in pairs], "en", False, "")
    links = align([parse.words for parse in parses], english, "eflomal", 1, aligner_version())[-1]
    (tokens,) = tag_phrases(parses[-1:])
    sides = {"japanese": " ".join(tokens), "english": " ".join(english[-1])}
    return [{**sides, "token": i, "word": j} for i, j in past_tags(links, tokens)]
