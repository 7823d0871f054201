"""Tables and figures for any study's results. Make one the last expression of a cell.

A table is a pandas `Styler`, and a figure a matplotlib `Figure`.
"""

from kugiri.display.charts import STYLE, colour, dot_plot, subplots
from kugiri.display.claims import effect_plot, statistics, verdicts
from kugiri.display.derivations import derivation
from kugiri.display.markup import marked, menu, say
from kugiri.display.report import added_systems, all_scores, banner, own_outputs, provenance
from kugiri.display.scores import score_plot, score_table
from kugiri.display.tables import table
from kugiri.display.word_map import word_map
from kugiri.evaluation.metrics import Quantity

__all__ = [
    "STYLE",
    "Quantity",
    "added_systems",
    "all_scores",
    "banner",
    "colour",
    "derivation",
    "dot_plot",
    "effect_plot",
    "marked",
    "menu",
    "own_outputs",
    "provenance",
    "say",
    "score_plot",
    "score_table",
    "statistics",
    "subplots",
    "table",
    "verdicts",
    "word_map",
]
