"""What the chapter shows of the models themselves: their training, and their outputs for sentences free to print."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.published import PAPER
from kugiri.evaluation import Row, Trial
from kugiri.evaluation.paraphrases.judges import assess
from kugiri.paraphrase import Chunked, Paraphrases, find_phrases
from kugiri.studies.paraphrase.corpus import drawn, stored
from kugiri.studies.paraphrase.settings import BASELINES
from kugiri.studies.paraphrase.systems import OUTPUTS, Paraphrasers

SHOWN = 12  # model-written sentences, drawn at random
ORDERS_SHOWN = 6
# Each needs something that the paper's method lacks.
OPEN_PROBLEMS = (
    "[A man] tosses [a frisbee] across to [his friend].",
    "[He] bought [the car].",
    "[Two dogs] chase [her].",
    "[A guide] shows [3 quokkas] to [Maria] in [Perth].",
    "[A kid] eats [a biscuit] on [a sofa].",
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
    if "improved" in names:
        found["open_problems"] = _open_problems(systems)
    return found


def judged(trial: Trial, sentences: Sequence[Chunked]) -> Iterator[Row]:
    """Each of our systems' first choices with its first seed, and the judges' verdicts on them."""
    task: Any = trial.task
    for system, entry in trial.entries.items():
        if entry.system.added or system == "copy":
            continue
        ours = task.train.source(seed := entry.system.seeds[0])
        if system in BASELINES:
            found = [(output or "", "") for output in OUTPUTS[system](ours, list(sentences))]
        else:
            found = [(answer.best or "", answer.reason) for answer in getattr(ours, system)(sentences)]
        verdicts = assess(task.judges, sentences, [output for output, _ in found])
        for sentence, (output, reason), verdict in zip(sentences, found, verdicts.to_dict("records"), strict=True):
            flags = {name: int(verdict[name]) for name in ("reordered", "meaning", "fluent", "restructured")}
            yield {"seed": seed, "system": system, "input": sentence.marked, "output": output, "reason": reason} | flags


def _open_problems(systems: Paraphrasers) -> Iterator[Row]:
    sentences = [Chunked.from_marked(line) for line in OPEN_PROBLEMS]
    columns = {
        "paper": systems.paper(sentences),
        "improved": systems.improved(sentences),
        "thesaurus": systems.improved(sentences, thesaurus=systems.thesaurus),
    }
    for at, sentence in enumerate(sentences):
        yield {"input": sentence.marked, **{name: answers[at].best or "" for name, answers in columns.items()}}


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
