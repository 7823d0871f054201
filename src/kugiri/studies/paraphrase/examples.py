"""What the chapter shows of the models themselves: their training, and their outputs for sentences free to print."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.published import PAPER
from kugiri.evaluation import Entry, Row
from kugiri.paraphrase import Chunked, Paraphrases, find_phrases
from kugiri.studies.paraphrase.corpus import drawn, stored
from kugiri.studies.paraphrase.systems import OUTPUTS, Paraphrasers

SHOWN = 12  # model-written sentences, drawn at random
ORDERS_SHOWN = 6
# Each needs something that the paper's method lacks.
OPEN_PROBLEMS = (
    "A man tosses a frisbee across to his friend.",
    "He bought the car.",
    "Two dogs chase her.",
    "A guide shows 3 quokkas to Maria in Perth.",
    "A kid eats a biscuit on a sofa.",
)


def captions() -> list[Chunked]:
    pool = [sentence for scene in stored("test") for sentence in scene]
    return [pool[at] for at in drawn(len(pool), SHOWN)]


def everyday() -> list[Chunked]:
    pool = read_lines(SAMPLE / "paraphrase" / "everyday.txt")
    return find_phrases(pool[at] for at in drawn(len(pool), SHOWN))


def tables(systems: Paraphrasers) -> dict[str, Iterable[Row]]:
    names = systems.run.settings.systems
    table1 = stored("table1")[0]
    found: dict[str, Iterable[Row]] = {}
    if "paper" in names:
        found["table1"] = _beside_the_paper(systems.paper(table1))
        found["orders"] = [
            row for part in (table1, captions()) for row in _best_of_each_order(part, systems.paper(part))
        ]
    if {"paper", "steered", "synonyms"} <= set(names):
        found["open_problems"] = _open_problems(systems)
    return found


def of_a_system(entry: Entry, sentences: Sequence[Chunked]) -> pd.DataFrame:
    """Its first choices, with its first seed."""
    found = OUTPUTS[entry.system.name](entry.task.train.source(entry.system.seeds[0]), list(sentences))
    outputs = found.output if isinstance(found, pd.DataFrame) else [output or "" for output in found]
    return pd.DataFrame({"system": entry.system.name, "input": [it.text for it in sentences], "output": outputs})


def _open_problems(systems: Paraphrasers) -> Iterator[Row]:
    sentences = find_phrases(OPEN_PROBLEMS)
    ours = systems.searched("steered", sentences, thesaurus=systems.thesaurus, min_confidence=0)
    for theirs, answer in zip(systems.paper(sentences), ours, strict=True):
        sure = answer.candidates[0].confidence if answer.candidates else np.nan
        yield {"input": answer.sentence, "paper": theirs.best, "steered": answer.best, "confidence": sure}


def _beside_the_paper(answers: Sequence[Paraphrases]) -> Iterator[Row]:
    """Table 1: our best two beside the paper's two, and where the paper's stand among our candidates."""
    for example, answer in zip(PAPER["paraphrase"]["examples"], answers, strict=True):
        ranks = {candidate.text: rank for rank, candidate in enumerate(answer.candidates, 1)}
        for at, (theirs, lost) in enumerate(zip(example["outputs"], example["lost_meaning"], strict=True)):
            ours = answer.candidates[at] if at < len(answer.candidates) else None
            yield {
                "input": example["input"],
                "rank": at + 1,
                "output": ours.text if ours else "",
                "similarity": ours.similarity if ours else np.nan,
                "candidates": len(answer.candidates),
                "paper_output": theirs,
                "paper_lost_meaning": int(lost),
                "paper_output_rank": ranks.get(theirs, np.nan),
            }


def _best_of_each_order(sentences: Sequence[Chunked], answers: Sequence[Paraphrases]) -> Iterator[Row]:
    for sentence, answer in zip(sentences, answers, strict=True):
        orders = list(dict.fromkeys(candidate.order for candidate in answer.candidates))
        for order in orders[:ORDERS_SHOWN]:
            same = [candidate for candidate in answer.candidates if candidate.order == order]
            yield {
                "input": sentence.marked,
                "orders": len(orders),
                "order": " / ".join(answer.phrases[at] for at in order),
                "likeliest": max(same, key=lambda candidate: candidate.log_probability).text,
                "nearest": same[0].text,
                "similarity": same[0].similarity,
            }
