"""A recorded translation, drawn as a `Translation` draws itself."""

from typing import Any

import pandas as pd

from kugiri.display.markup import Html
from kugiri.translation.trees import Branch, tree_html


def derivation(steps: pd.DataFrame) -> Html:
    """One system's rows of the table `example` or `paper_sentences`, as a tree of its rules."""
    waiting = iter(steps.to_dict("records"))
    names = steps.filter(like="|").columns  # the rules' probabilities, such as p(e|f)

    def branch(step: dict[Any, Any]) -> Branch:
        scores = {name: step[name] for name in names if pd.notna(step[name])}
        gaps = [branch(next(waiting)) for _ in range(int(step["gaps"]))]
        return Branch(f"{step['source']} ||| {step['target']}", scores, gaps)

    english = steps.english.iloc[0]
    return Html(tree_html(steps.japanese.iloc[0], english, map(branch, waiting)), english)
