"""The chapter's single sentences: how each system translated them, and the rules that it used."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any

import pandas as pd

from kugiri.data.published import PAPER
from kugiri.display.names import named
from kugiri.display.outputs import Shown, explorer, table
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt.claims import STANDS_FOR
from kugiri.studies.tagged_mt.examples import WORKED_ENGLISH
from kugiri.translation.rules.scoring import SCORES
from kugiri.translation.trees import Branch, tree_html

OF_PAPER = PAPER["tagged_mt"]["translations"]


def _on_corpus(rows: pd.DataFrame, corpus: str) -> pd.DataFrame:
    """The rows of the corpus that stands in for one of the paper's or, if the run lacks it, of its first."""
    alike = rows[rows.dataset.map(STANDS_FOR) == corpus]
    return alike if len(alike) else rows[rows.dataset == rows.dataset.iloc[0]]


def _paper_sentences(results: Results) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    for number, sentence in enumerate(OF_PAPER):
        if len(rows := results.rows("paper_sentences", sentence=number)):
            yield sentence, _on_corpus(rows, sentence["corpus"])


def tables_9_and_10(results: Results) -> Shown | None:
    panels = {}
    for number, (sentence, rows) in enumerate(_paper_sentences(results), start=9):
        lines = {"a person": sentence["reference"]}
        lines |= {"theirs, no tags": sentence["baseline"], "theirs, with tags": sentence["tagged"]}
        for system, steps in rows.groupby("system", sort=False):
            lines[f"ours, {named('tagged_mt', 'system', system)}"] = steps.english.iloc[0]
        seen = " Our training text has this sentence, which flatters our systems." * bool(rows.trained_on.iloc[0])
        frame = pd.DataFrame(lines.items(), columns=["by", "translation"])
        panels[f"Table {number}"] = table(frame, sentence["japanese"] + seen)
    return explorer("The sentence of the paper's", panels, tables=["paper_sentences"], experiments=["main"])


def trees(results: Results) -> Shown | None:
    """Each example's derivation, by each system."""
    if (worked := results.rows("example", experiment="main")).empty:
        return None
    sentences = {WORKED_ENGLISH: _on_corpus(worked, "simple")}
    sentences |= {sentence["reference"].replace(" .", "."): rows for sentence, rows in _paper_sentences(results)}
    panels: dict[str, Any] = {}
    for english, rows in sentences.items():
        drawn = {named("tagged_mt", "system", name): _tree(steps) for name, steps in rows.groupby("system", sort=False)}
        panels[shorten(english, 45, placeholder=" …")] = explorer("translated with", drawn)
    return explorer(
        "The Japanese for", panels, tables=["example", "paper_sentences"][: len(panels)], experiments=["main"]
    )


def _tree(steps: pd.DataFrame) -> Shown:
    japanese, english = steps.japanese.iloc[0], steps.english.iloc[0]
    if "gaps" not in steps:  # the first release recorded less of a rule
        covered = [" ".join(japanese.split()[start:end]) for start, end in zip(steps.start, steps.end, strict=True)]
        return table(pd.DataFrame({"the rule covers": covered, "and gives": steps.target.to_numpy()}), english)
    waiting = iter(steps.to_dict("records"))

    def branch(step: dict[Any, Any]) -> Branch:
        scores = {name: float(step[name]) for name in SCORES if pd.notna(step[name]) and step[name] != ""}
        gaps = [branch(next(waiting)) for _ in range(int(step["gaps"]))]
        return Branch(f"{step['source']} ||| {step['target']}", scores, gaps)

    return Shown("text/html", tree_html(japanese, english, map(branch, waiting)))
